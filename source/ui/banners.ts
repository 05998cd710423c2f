import type {Overview} from '../questions/overview.js';
import {wrap} from '../terminal/flow.js';
import {bad, dim, warn, type Line} from '../terminal/line.js';

const mostLines = 4;
const demoKeys = '. step  > next day  S send';

/** Whatever makes the screen less than the whole truth. */
export function bannerLines(overview: Overview, width: number): readonly Line[] {
	const {problems, invalidConfig, dmScope, stateDir, caveats, connection, isDemo, isFallback} = overview;
	// A spelling that start-up rewrites is left to the findings, unless it keeps the file from being in force.
	const invalid = invalidConfig?.willMigrate ? undefined : invalidConfig;
	const short = (message: string) => message.replaceAll(`${stateDir}/`, '');
	const messages = [
		...problems.map(problem => bad(short(problem.message))),
		invalid &&
			(dmScope
				? warn(`Invalid config: ${short(invalid.fault)}; ${invalid.basis}.`)
				: bad(`Invalid config: ${short(invalid.fault)}`)),
		...caveats.map(warn),
		['refused', 'devices-unusable', 'other-gateway'].includes(connection.state) && warn(connection.message ?? ''),
		isDemo &&
			(isFallback
				? warn(`No OpenClaw was found, so this is the demo.  ${demoKeys}`)
				: dim(`A made-up gateway.  space pause  ${demoKeys}`)),
	];
	const lines = messages.flatMap(message => (message ? wrap([message], width - 2) : [])).map(line => [' ', ...line]);
	return lines.length > mostLines
		? [...lines.slice(0, mostLines - 1), [bad(' …and more. "clawloupe sessions" prints them all.')]]
		: lines;
}

/** The status line, the tabs and the banners. */
export const headerHeight = (overview: Overview, width: number): number => 2 + bannerLines(overview, width).length;

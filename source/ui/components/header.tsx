import type {ReactNode} from 'react';
import {isGatewayRunning} from '../../model/connection.js';
import {
	cut,
	dim,
	fit,
	good,
	inverse,
	lineWidth,
	title,
	warn,
	withText,
	type Line,
	type Span,
} from '../../terminal/line.js';
import {shortKey} from '../../terminal/width.js';
import {count} from '../../util/values.js';
import {configSpans, gatewayMark} from '../../wording/connection.js';
import {needsAttention, severityStyles} from '../../wording/findings.js';
import {shortPath} from '../../wording/profiles.js';
import {fullTime, zoneName} from '../../wording/time.js';
import {bannerLines} from '../banners.js';
import type {Frame} from '../frame.js';
import {modeMarks, tabLabels} from '../tabs.js';
import {useScreen} from './context.js';
import {Placed, Rows} from './rows.js';

const gateways = {
	up: good('gateway up'),
	down: warn('gateway down'),
	copy: warn('copy of a live store'),
	unseen: warn('gateway elsewhere'),
	unknown: warn('gateway unknown'),
};

const spread = (left: Line, right: Line, width: number): Line => [...fit(left, width - lineWidth(right)), ...right];

function findingsBadge({findings: answer, overview}: Frame): Span {
	if (!answer.value) return dim('checking…');
	const {findings, skipped} = answer.value;
	const [worst] = findings;
	if (!worst) return skipped.length + overview.problems.length > 0 ? warn('not checked') : dim('no findings');
	return severityStyles[worst.severity](`${needsAttention(worst) ? '▲ ' : ''}${count(findings.length, 'finding')}`);
}

/** A connected gateway is plainly up, so its place goes to what it says about the config. */
function gatewayFact({gateway, connection: {state, config}}: Frame['overview']): Span {
	if (state !== 'connected') return gateways[gateway];
	if (!config || config.state === 'unknown') return good(`${gatewayMark} connected`);
	return withText(configSpans[config.state], `${gatewayMark} config ${config.state}`);
}

function statusLine(frame: Frame): Line {
	const {width} = frame.size;
	const {stateDir, home, release, gateway, dmScope, clock, zoneSource, agentId, isDemo} = frame.overview;
	const pace = isGatewayRunning(gateway) ? good('● live') : dim('from disk');
	const right = [' ', frame.state.paused ? warn('○ paused') : pace, '  ', findingsBadge(frame), ' '];
	const facts: Span[] = [release.version + (release.source === 'assumed' ? '?' : ''), gatewayFact(frame.overview)];
	const extras = [
		agentId && `agent ${agentId}`,
		dmScope && `dmScope ${dmScope}`,
		zoneSource === 'unknown' ? `times in ${zoneName(clock.zone)}` : zoneName(clock.zone),
	].flatMap(text => text || []);
	const name = title(' clawloupe  ');
	const room = () => width - lineWidth([name, ...right, ...facts]) - 3 * facts.length;
	const place = isDemo ? inverse(' DEMO ') : shortKey(shortPath(stateDir, home), Math.min(40, room()));
	for (const extra of extras) {
		if (room() - lineWidth([place, extra]) >= 3) facts.push(extra);
	}
	return spread([name, place, ...facts.flatMap(fact => [dim(' · '), fact])], right, width);
}

function tabLine(frame: Frame): Line {
	const {
		overview,
		size: {width},
	} = frame;
	const {whatIfs, isDemo, clock} = overview;
	const marks = modeMarks(overview);
	const labels = tabLabels(frame).flatMap(({line}) => line);
	const time = dim(`${fullTime(clock.now, clock).slice(0, 16)} `);
	const showsTime = (isDemo || whatIfs.includes('--now')) && lineWidth([...labels, ...marks, time]) < width;
	return spread(labels, showsTime ? [...marks, time] : marks, width);
}

export function Header(): ReactNode {
	const screen = useScreen();
	const {width} = screen.size;
	const lines = [statusLine(screen), tabLine(screen), ...bannerLines(screen.overview, width)];
	return (
		<Placed area={{left: 0, top: 0, width, height: lines.length}}>
			<Rows lines={lines.map(line => cut(line, width))} />
		</Placed>
	);
}

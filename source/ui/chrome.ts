import {needsAttention} from '../analysis/findings/index.js';
import {dmScopeOf} from '../analysis/simulation.js';
import {wrap} from '../terminal/flow.js';
import {
	accent,
	bad,
	cut,
	dim,
	fit,
	good,
	inverse,
	lineWidth,
	strong,
	title,
	warn,
	type Line,
	type Span,
} from '../terminal/line.js';
import {shortKey} from '../terminal/width.js';
import {count} from '../util/values.js';
import {caveatsOf, configFaultOf} from '../wording/caveats.js';
import {severityStyles} from '../wording/findings.js';
import {fullTime, zoneName} from '../wording/time.js';
import {activeBindings, keyLabel} from './bindings/index.js';
import type {Binding} from './controls.js';
import {questionFor} from './prompts.js';
import {tabs} from './state.js';
import type {Scene} from './view.js';
import {typedLine} from './widgets/form.js';

const mostBannerLines = 4;

const gateways = {
	up: good('gateway up'),
	down: warn('gateway down'),
	copy: warn('copy of a live store'),
	unseen: warn('gateway elsewhere'),
};

const spread = (left: Line, right: Line, width: number): Line => [...fit(left, width - lineWidth(right)), ...right];

function findingsBadge(scene: Scene): Span {
	const {findings, skipped = []} = scene.derived.checkup(scene).value ?? {};
	if (!findings) return dim('checking…');
	const [worst] = findings;
	if (!worst) return skipped.length + scene.snapshot.problems.length > 0 ? warn('not checked') : dim('no findings');
	return severityStyles[worst.severity](`${needsAttention(worst) ? '▲ ' : ''}${count(findings.length, 'finding')}`);
}

function statusLine(scene: Scene, width: number): Line {
	const {state, snapshot, setup} = scene;
	const {location, release, gateway, config, zone, zoneSource, agentId} = snapshot;
	const right = [' ', state.paused ? warn('○ paused') : good('● live'), '  ', findingsBadge(scene), ' '];
	const facts: Span[] = [release.version + (release.source === 'assumed' ? '?' : ''), gateways[gateway.state]];
	const extras = [
		agentId && `agent ${agentId}`,
		config.settings && `dmScope ${dmScopeOf(config)}`,
		zoneSource === 'unknown' ? `times in ${zoneName(zone)}` : zoneName(zone),
	].flatMap(text => text || []);
	const folder = location.stateDir.startsWith(`${location.home}/`)
		? `~${location.stateDir.slice(location.home.length)}`
		: location.stateDir;
	const name = title(' clawloupe  ');
	const room = () => width - lineWidth([name, ...right, ...facts]) - 3 * facts.length;
	const place = setup.demo ? inverse(' DEMO ') : shortKey(folder, Math.min(40, room()));
	for (const extra of extras) {
		if (room() - lineWidth([place, extra]) >= 3) facts.push(extra);
	}
	return spread([name, place, ...facts.flatMap(fact => [dim(' · '), fact])], right, width);
}

function tabLine({state, setup, clock}: Scene, width: number): Line {
	const active = state.view === 'timeline' ? (state.cameFrom ?? 'sessions') : state.view;
	const labels = tabs.flatMap((view, index): Span[] => {
		const name = view.replace(/^./, letter => letter.toUpperCase());
		return view === active ? [{text: ` ${index + 1} ${name} `, style: 'tab'}] : [dim(` ${index + 1} `), `${name} `];
	});
	const marks = [setup.whatIfs.length > 0 && warn('what-if '), setup.readOnly && dim('read-only ')].flatMap(
		mark => mark || [],
	);
	const time = dim(`${fullTime(clock.now, clock).slice(0, 16)} `);
	const showsTime = (setup.demo ?? setup.whatIfs.includes('--now')) && lineWidth([...labels, ...marks, time]) < width;
	return spread(labels, showsTime ? [...marks, time] : marks, width);
}

/** Whatever makes the screen less than the whole truth. */
function banners({snapshot, setup}: Scene, width: number): Line[] {
	const {problems, config, location} = snapshot;
	// A spelling that start-up rewrites is left to the findings, unless it keeps the file from being in force.
	const invalid = config.startup === 'migrates' ? undefined : configFaultOf(snapshot);
	const short = (message: string) => message.replaceAll(`${location.stateDir}/`, '');
	const demoKeys = '. step  > next day  S send';
	const messages = [
		...problems.map(problem => bad(short(problem.message))),
		invalid &&
			(config.settings
				? warn(`Invalid config: ${short(invalid.fault)}; ${invalid.basis}.`)
				: bad(`Invalid config: ${short(invalid.fault)}`)),
		...caveatsOf(snapshot).map(warn),
		setup.demo &&
			(setup.isFallback
				? warn(`No OpenClaw was found, so this is the demo.  ${demoKeys}`)
				: dim(`A made-up gateway.  space pause  ${demoKeys}`)),
	];
	const lines = messages.flatMap(message => (message ? wrap([message], width - 2) : [])).map(line => [' ', ...line]);
	return lines.length > mostBannerLines
		? [...lines.slice(0, mostBannerLines - 1), [bad(' …and more. "clawloupe sessions" prints them all.')]]
		: lines;
}

export const headerLines = (scene: Scene, width: number): Line[] => [
	statusLine(scene, width),
	tabLine(scene, width),
	...banners(scene, width),
];

/** As many hints as fit, with help and quit always among them. */
function hintLine(scene: Scene, width: number): Line {
	const lineOf = ({keys: [key = ''], hint = ''}: Binding): Line => [
		' ',
		strong(key === 'right' ? '←→' : keyLabel(key)),
		dim(` ${hint} `),
	];
	const hinted = activeBindings(scene)
		.filter(binding => binding.hint)
		.filter(({keys}, index, all) => all.findIndex(other => other.keys[0] === keys[0]) === index);
	const isEssential = ({hint}: Binding) => hint === 'help' || hint === 'quit';
	const last = hinted.filter(isEssential).flatMap(lineOf);
	let used = lineWidth(last);
	const others = hinted.filter(binding => !isEssential(binding)).map(lineOf);
	return [...others.filter(line => (used += lineWidth(line)) <= width).flat(), ...last];
}

export function footerLine(scene: Scene, width: number): Line {
	const {editing, fields, toast, progress, dialog} = scene.state;
	const label = editing?.field.endsWith('Filter') ? '/' : questionFor(editing?.field)?.label.concat(' ');
	if (editing && label && !dialog)
		return cut([strong(` ${label}`), ...typedLine(fields[editing.field] ?? '', width - label.length - 2)], width);
	if (toast) return cut([(toast.isError ? bad : accent)(` ${toast.text}`)], width);
	return progress ? cut([warn(` ● ${progress}…`)], width) : hintLine(scene, width);
}

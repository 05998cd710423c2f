// Prints what a release does with keys and values that its schema rejects, found by putting small configs to its own
// validator and start-up planner. Run by outline.js, in isolation. source/config/retired.ts describes the format.
import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {exportsWith, startupJudge} from './release-code.js';

const folder = process.argv[3];
const {current, older} = JSON.parse(readFileSync(0, 'utf8'));
const {judge, hasPlanner} = await startupJudge(folder);

const isRecord = value => typeof value === 'object' && value !== null && !Array.isArray(value);
const isBlock = value => typeof value === 'object' && value !== null;
const unique = items => [...new Set(items)];
const valueAt = (tree, place) => place.reduce((node, key) => node?.[key], tree);

// In a place, `*` is any key of a map and `0` any item of a list.
const stray = 'zzStray';
const nameFor = (key, index, place) => (key === '*' ? (place[index - 1] === 'entries' ? 'main' : 'probe') : key);
function put(node, [key, ...rest], value) {
	if (key === undefined) return value;
	return key === '0' ? [put(node?.[0], rest, value)] : {...node, [key]: put(node?.[key], rest, value)};
}
const configWith = (place, value, base = {}) => put(base, place.map(nameFor), value);

/** One outline for the core and the channels, with the roster in the spelling of the release that is asked. */
function whole(core, ofChannels) {
	const channels = {defaults: core.channels.defaults, ...ofChannels};
	const {list, ...agents} = core.agents;
	const converted = list && current.core.agents.entries && {entries: {'*': {...list[0], id: undefined}}};
	return JSON.parse(JSON.stringify({...core, channels, agents: converted ? {...agents, ...converted} : core.agents}));
}
const outline = whole(current.core, current.channels);
const earlier = older.map(({opened, channels}) => whole(opened, channels));

const textOf = (names, marker) =>
	readdirSync(folder)
		.filter(name => names.test(name) && /\.m?js$/.test(name))
		.map(name => readFileSync(path.join(folder, name), 'utf8'))
		.filter(text => text.includes(marker))
		.join('\n');
const matches = (text, pattern) => unique([...text.matchAll(pattern)].map(([, word]) => word));
const marker = 'const LEGACY_CONFIG_MIGRATION_RULES =';
const migrations = (await exportsWith(folder, marker, /^legacy/)).find(value => value?.[0]?.apply);
const rules = migrations.flatMap(migration => migration.legacyRules ?? []);
const code = textOf(/^legacy/, marker);
const words = matches(code, /[."]([a-z]\w{1,40})\b/g).filter(word => !(word in Object.prototype));
const quoted = matches(code, /"([\w.:[\]-]{1,40})"/g);
const droppedByLoader = matches(textOf(/^(io|validation)/, 'function validateConfigObjectRaw('), /delete \w+\.(\w+)/g);

/** The words of the migrations' own code that they take out of a block. This finds keys older than any outline. */
function keysTakenFrom(place) {
	const taken = [true, 'x', 1, {}].flatMap(value => {
		const filled = [...words, stray].map(word => [word, structuredClone(value)]);
		const config = configWith(place, Object.fromEntries(filled));
		for (const migration of migrations) {
			try {
				migration.apply(config, []);
			} catch {
				// A migration may trip over a block this odd. The others still have their say.
			}
		}
		const left = valueAt(config, place.map(nameFor)) ?? {};
		return [...words, stray].filter(word => !Object.hasOwn(left, word));
	});
	return taken.includes(stray) ? ['*'] : unique(taken);
}

const ruleKeysUnder = place =>
	rules.flatMap(rule => (place.every((key, index) => rule.path[index] === key) && rule.path[place.length]) || []);

const samples = {
	string: ['x', '30m', 'https://example.com', 'openai/gpt-5'],
	number: [1, 1000, 100_000],
	true: [true],
	false: [false],
};
const choicesOf = shape => (typeof shape === 'string' && shape[0] === '=' ? shape.slice(1).split('|') : []);
const kindsOf = shape =>
	shape === 'boolean' ? ['true', 'false'] : shape in samples ? [shape] : choicesOf(shape).map(choice => `=${choice}`);

/** Values that no schema describes any more. */
const hints = {
	'plugins.installs': [{probe: {source: 'npm', spec: 'probe@1.0.0'}}, {'*': {source: 'string', '*': '?'}}],
};

/** The least config that holds the block and is valid. */
async function skeletonFor(place) {
	let config = place.length > 0 ? configWith(place, {}) : {};
	for (let round = 0; round < 4; round++) {
		const {verdict, issues} = await judge(config);
		if (verdict === 'valid') return config;
		for (const missing of issues.map(issue => issue.path.split('.'))) {
			const shape = missing.reduce((node, key) => node?.[key] ?? node?.['*'], outline);
			const text = choicesOf(shape)[0] ?? (/url/i.test(missing.at(-1)) ? samples.string[2] : 'x');
			const value = Array.isArray(shape) ? [] : isRecord(shape) ? {} : shape === 'number' ? 1 : text;
			if (valueAt(config, missing) === undefined) config = put(config, missing, value);
		}
	}
	// Some blocks need one of several keys.
	for (const [key, shape] of Object.entries(place.reduce((node, name) => node[name], outline))) {
		const one =
			(shape === 'string' || shape === 'number') &&
			configWith([...place, key], shape === 'string' ? samples.string[2] : 1, config);
		if (one && (await judge(one)).verdict === 'valid') return one;
	}
	return undefined;
}

const leavesOf = (value, place = []) =>
	isRecord(value) ? Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...place, key])) : [place];

/** Tries values at one place and below it, noting each verdict and where the values went. */
class Trial {
	verdicts = new Set();
	destinations = [];

	constructor(base) {
		this.base = base;
	}

	async passes(place, value) {
		const {verdict, result} = await judge(configWith(place, value, this.base));
		if (verdict === 'refused') return false;
		this.verdicts.add(verdict);
		const isOld = leaf => valueAt(this.base, leaf) !== undefined;
		this.destinations.push(...leavesOf(result ?? {}).filter(leaf => !isOld(leaf)));
		return true;
	}

	async kinds(place, candidates) {
		const passed = [];
		for (const kind of unique(candidates)) {
			for (const value of samples[kind] ?? [kind.slice(1)]) {
				if (await this.passes(place, value)) {
					passed.push(kind);
					break;
				}
			}
		}
		return passed.join('|');
	}

	/** What the key may hold. `shapes` are those that older releases gave it. */
	async shape(place, shapes, depth = 0) {
		const known = shapes.filter(shape => shape !== '?');
		if (await this.passes(place, {[stray]: [null]})) return (await this.passes(place, 'x')) ? '?' : {'*': '?'};
		if (known.some(Array.isArray)) {
			return [await this.shape([...place, '0'], known.filter(Array.isArray).flat(), depth + 1)];
		}
		const blocks = known.filter(isRecord);
		if (blocks.length === 0) {
			const kinds = await this.kinds(place, known.length > 0 ? known.flatMap(kindsOf) : Object.keys(samples));
			if (kinds || known.length > 0 || depth > 2) return kinds;
			if (await this.passes(place, ['x'])) return ['string'];
		}
		const taken = depth > 2 ? ['*'] : keysTakenFrom(place);
		const fields = taken.includes('*') ? {'*': ''} : {};
		const keys = [...blocks.flatMap(Object.keys), ...ruleKeysUnder(place), ...taken.filter(key => key !== '*')];
		const scalars = blocks.length > 0 && (await this.kinds(place, Object.keys(samples)));
		if (scalars) fields[''] = scalars;
		for (const key of unique(keys)) {
			const inner = blocks.flatMap(block => (key in block ? [block[key]] : []));
			fields[key] = await this.shape([...place, key], inner, depth + 1);
		}
		return keys.length > 0 ? fields : '';
	}

	/** The deepest block that holds everything the migration wrote. */
	get destination() {
		const [first, ...rest] = this.destinations;
		if (!first) return undefined;
		const length = first.findIndex((key, index) => rest.some(other => other[index] !== key));
		const shared = length === -1 ? first : first.slice(0, length);
		const named = shared.filter(key => key !== stray).map(key => (key === 'probe' || key === 'main' ? '*' : key));
		return named.join('.') || undefined;
	}
}

const found = {};
const nameOf = place => place.map(key => (key === '0' ? '*' : key)).join('.');

const isOfChannel = place => place[0] === 'channels' && place[1] !== 'defaults';

function record(place, trial, takes, isExpected) {
	const isForgiven = trial.verdicts.has('valid') && !trial.verdicts.has('migrates');
	// Channels are otherwise unchecked, so a setting that loads needs no entry.
	if (isForgiven && isOfChannel(place)) return;
	if (isForgiven) found[nameOf(place)] = {forgiven: true};
	else if (hasPlanner && (trial.verdicts.size > 0 || isExpected))
		found[nameOf(place)] = {takes, to: trial.destination, isUnlisted: isOfChannel(place) || undefined};
}

/** A block that is older than every outline most likely had the shape that its name has elsewhere. */
function namesakes(key, node) {
	if (!isRecord(node)) return [];
	return isRecord(node[key]) ? [node[key]] : Object.values(node).flatMap(inner => namesakes(key, inner));
}

async function tryKey(base, place, shapes, isExpected) {
	const trial = new Trial(base);
	const [sample, shape] = hints[nameOf(place)] ?? [];
	if (sample) record(place, trial, (await trial.passes(place, sample)) && shape, false);
	else record(place, trial, base ? await trial.shape(place, shapes) : '', isExpected || !base);
}

/** Values that a key no longer takes: older choices, those that a legacy rule looks for, and a scalar for a block. */
function retiredValues(place, shape, shapes) {
	const matchers = rules.filter(rule => rule.match && nameOf(rule.path) === nameOf(place));
	const sought = quoted.filter(word => matchers.some(rule => rule.match(word, configWith(place, word))));
	if (!isRecord(shape)) {
		if (choicesOf(shape).length === 0) return [];
		const choices = [...shapes.flatMap(choicesOf), ...(sought.length < 50 ? sought : [])];
		return choices.filter(choice => !choicesOf(shape).includes(choice)).map(choice => `=${choice}`);
	}
	const modes = [shape.mode, ...shapes].flatMap(choicesOf).map(choice => `=${choice}`);
	const wasScalar = shapes.some(old => !isBlock(old)) || sought.length > 0 || place.at(-1) === 'streaming';
	return wasScalar ? ['true', 'false', 'string', ...modes] : [];
}

async function walk(place, shape, shapes) {
	if (Array.isArray(shape)) return walk([...place, '0'], shape[0], shapes.filter(Array.isArray).flat());
	if (!isRecord(shape) || place[0] === 'bindings') return undefined;
	const blocks = shapes.filter(isRecord);
	const shapesOf = key => blocks.flatMap(block => (key in block ? [block[key]] : []));
	let skeleton;
	const base = () => (skeleton ??= skeletonFor(place));

	if (!('*' in shape) && nameOf(place) !== 'channels') {
		const expected = [...ruleKeysUnder(place), ...keysTakenFrom(place).filter(key => key !== '*')];
		const hinted = Object.keys(hints).flatMap(name =>
			name.startsWith(`${nameOf(place)}.`) ? name.split('.').at(-1) : [],
		);
		const guessed = place.length === 1 ? droppedByLoader : [];
		for (const key of unique([...blocks.flatMap(Object.keys), ...expected, ...hinted, ...guessed])) {
			if (Object.hasOwn(shape, key)) continue;
			const isGuess = !expected.includes(key) && !hinted.includes(key) && shapesOf(key).length === 0;
			if (isGuess && !((await base()) && (await new Trial(await base()).passes([...place, key], true)))) continue;
			if (place[0] === 'channels' && !(await base())) continue;
			const borrowed = earlier.flatMap(old => namesakes(key, old.agents.defaults)).slice(0, 1);
			const candidates = shapesOf(key).length > 0 ? shapesOf(key) : borrowed;
			await tryKey(await base(), [...place, key], candidates, expected.includes(key) || place[0] === 'channels');
		}
	}
	// A block that takes any key may still reject a retired one.
	for (const key of hasPlanner && shape['*'] === '?' ? keysTakenFrom(place) : []) {
		if (key === '*' || Object.hasOwn(shape, key) || !(await base())) continue;
		const trial = new Trial(await base());
		const takes = await trial.kinds([...place, key], Object.keys(samples));
		if (takes && !trial.verdicts.has('valid'))
			found[nameOf([...place, key])] = {takes, to: trial.destination, isUnlisted: true};
	}
	for (const [key, inner] of Object.entries(shape)) {
		const wasBlock = typeof inner === 'string' && inner !== '?' && shapesOf(key).some(isRecord);
		const values = hasPlanner ? retiredValues([...place, key], inner, shapesOf(key)) : [];
		if ((values.length > 0 || wasBlock) && (await base())) {
			const trial = new Trial(await base());
			const takes = await (wasBlock
				? trial.shape([...place, key], shapesOf(key).filter(isRecord))
				: trial.kinds([...place, key], values));
			if (trial.verdicts.has('migrates'))
				found[nameOf([...place, key])] = {takes, isValue: true, isUnlisted: isOfChannel(place) || undefined};
		}
		await walk([...place, key], inner, shapesOf(key));
	}
	return undefined;
}

await walk([], outline, earlier);
writeFileSync(1, JSON.stringify(found));
// The release's code leaves handles open.
process.exit();

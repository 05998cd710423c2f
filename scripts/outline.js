// Writes source/config/outlines/<release>.json: the keys and types that a release accepts in its config.
// Usage: npm run outline -- 2026.9.6
import {execFileSync} from 'node:child_process';
import {mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {nodeOf, openclawPackage} from '../test/support/toolchain.js';

const anything = '?';
const deepest = 8;

/** Anything that cannot be told for certain becomes `?`, so that an outline never rejects what the release accepts. */
function outlineOf(schema, depth = 0) {
	const {type, ...def} = schema._zod.def;
	const inner = next => outlineOf(next, depth + 1);
	if (depth > deepest || def.coerce) return anything;
	switch (type) {
		case 'optional':
		case 'default':
		case 'prefault':
		case 'readonly':
			return outlineOf(def.innerType, depth);
		case 'lazy':
			return outlineOf(def.getter(), depth);
		case 'pipe':
			// A step before the schema only screens out unsafe keys, so the schema after it still says what is accepted.
			return outlineOf(def.in._zod.def.type === 'transform' ? def.out : def.in, depth);
		case 'string':
		case 'number':
		case 'boolean':
			return type;
		case 'enum':
		case 'literal': {
			const values = def.values ?? Object.values(def.entries);
			return values.every(value => typeof value === 'string') ? `=${values.join('|')}` : anything;
		}
		case 'union': {
			const options = def.options.map(option => outlineOf(option, depth));
			return options.every(option => option[0] === '=')
				? `=${options.map(option => option.slice(1)).join('|')}`
				: anything;
		}
		case 'array':
			return [inner(def.element)];
		case 'record':
			return {'*': inner(def.valueType)};
		case 'object': {
			const isStrict = def.catchall?._zod.def.type === 'never';
			const fields = Object.entries(def.shape).map(([key, field]) => [key, inner(field)]);
			return {...Object.fromEntries(fields), ...(!isStrict && {'*': anything})};
		}
		default:
			return anything;
	}
}

async function print(folder) {
	const definesSchema = name =>
		/\.m?js$/.test(name) && readFileSync(path.join(folder, name), 'utf8').includes('const OpenClawSchema = ');
	const exported = Object.values(await import(path.join(folder, readdirSync(folder).find(definesSchema))));
	const outline = exported
		.filter(value => value?._zod)
		.map(schema => outlineOf(schema))
		.find(root => root.session && root.bindings);
	// These have checks of their own.
	const rest = Object.entries({...outline, session: anything, bindings: anything});
	console.log(`{\n${rest.map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`).join(',\n')}\n}`);
}

const [release, folder] = process.argv.slice(2);
if (folder) {
	await print(folder);
} else {
	// OpenClaw's code runs with a scratch home and no network.
	const HOME = mkdtempSync(path.join(tmpdir(), 'clawloupe-outline-'));
	const words = [
		'-rn',
		nodeOf(24),
		fileURLToPath(import.meta.url),
		release,
		path.join(openclawPackage(release), 'dist'),
	];
	writeFileSync(
		new URL(`../source/config/outlines/${release}.json`, import.meta.url),
		execFileSync('unshare', words, {env: {HOME, PATH: process.env.PATH}}),
	);
	rmSync(HOME, {recursive: true});
}

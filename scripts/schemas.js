// Prints a release's schemas as outlines. Run by outline.js, in isolation.
import {exportsWith} from './release-code.js';

const anything = '?';
const deepest = 8;

/**
 * Anything that cannot be told for certain becomes `?`, so that an outline never rejects what the release accepts.
 * With `opensUnions`, a union becomes its block instead, as a source of keys to try on a later release.
 */
function outlineOf(schema, opensUnions, depth = 0) {
	const {type, ...def} = schema._zod.def;
	const inner = next => outlineOf(next, opensUnions, depth + 1);
	if (depth > deepest || def.coerce) return anything;
	switch (type) {
		case 'optional':
		case 'default':
		case 'prefault':
		case 'readonly':
			return outlineOf(def.innerType, opensUnions, depth);
		case 'lazy':
			return outlineOf(def.getter(), opensUnions, depth);
		case 'pipe':
			// A step before the schema only screens out unsafe keys, so the schema after it still says what is accepted.
			return outlineOf(def.in._zod.def.type === 'transform' ? def.out : def.in, opensUnions, depth);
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
			const options = def.options.map(option => outlineOf(option, opensUnions, depth));
			const block = opensUnions && options.find(option => typeof option === 'object' && !Array.isArray(option));
			if (block) return block;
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

/** Channels publish JSON Schema. */
function channelOutline({type, properties, additionalProperties: others, items, enum: choices}) {
	if (choices?.every(choice => typeof choice === 'string')) return `=${choices.join('|')}`;
	if (type === 'array') return [channelOutline(items ?? {})];
	if (type === 'integer') return 'number';
	if (type !== 'object') return ['string', 'number', 'boolean'].includes(type) ? type : anything;
	const fields = Object.entries(properties ?? {}).map(([key, field]) => [key, channelOutline(field)]);
	return {...Object.fromEntries(fields), ...(others !== false && {'*': channelOutline(others ?? {})})};
}

async function channelsOf(folder) {
	const exported = await exportsWith(
		folder,
		'const GENERATED_BUNDLED_CHANNEL_CONFIG_METADATA',
		/^(ids|bundled-channel)/,
	);
	const channels = exported.find(value => value?.[0]?.channelId);
	return Object.fromEntries(channels.map(({channelId, schema}) => [channelId, channelOutline(schema)]));
}

const folder = process.argv[3];
const schemas = (await exportsWith(folder, 'const OpenClawSchema = ')).filter(value => value?._zod);
const [core, opened] = [false, true].map(opensUnions =>
	schemas.map(schema => outlineOf(schema, opensUnions)).find(root => root.session && root.bindings),
);
console.log(JSON.stringify({core, opened, channels: await channelsOf(folder)}));

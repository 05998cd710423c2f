import type {ConfigPath} from '../model/settings.js';
import {asRecord, isRecord, own, type Json} from '../util/values.js';
import type {Environment} from './files/locate.js';

export type UnsetVariable = {readonly name: string; readonly path: ConfigPath};

export const unsetInWords = (name: string): string => `uses \${${name}}, which is not set here`;

/** Adds the config's own `env` block, which is the weakest source. Start-up moves its bare variables into `vars`. */
export function withConfigVariables(env: Environment, config: Json): Environment {
	const block = asRecord(config.env);
	const offered = Object.entries({...block, ...asRecord(block.vars)});
	const variables = {...env};
	for (const [name, value] of offered) {
		const isUsable = typeof value === 'string' && value.trim() && !/\$\{[A-Z_][A-Z\d_]*}/.test(value);
		if (isUsable && !own(variables, name)?.trim()) variables[name] = value;
	}
	return variables;
}

/** Replaces `${NAME}` in every string value, in one pass. An unset or empty variable is left as written. */
export function substitute(config: Json, variables: Environment): {config: Json; unset: UnsetVariable[]} {
	const unset: UnsetVariable[] = [];
	const visit = (value: unknown, place: ConfigPath): unknown => {
		if (Array.isArray(value)) return value.map((item, index) => visit(item, [...place, String(index)]));
		if (isRecord(value)) {
			return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, [...place, key])]));
		}
		if (typeof value !== 'string') return value;
		return value.replaceAll(/(\$?)\$\{([A-Z_][A-Z\d_]*)}/g, (written, escaped: string, name: string) => {
			if (escaped) return written.slice(1);
			if (!variables[name]) unset.push({name, path: place});
			return variables[name] || written;
		});
	};
	return {config: asRecord(visit(config, [])), unset};
}

import {asRecord, asText, own} from '../util/values.js';
import type {Config} from './config.js';

const soundsSecret =
	/secret|password|(token|passphrase|auth|authorization|cookie|(?<!session_?|main|public_?)key)s?(_\d+)?$/i;
const shortestSecret = 6;

/** The values of the settings and variables whose names mark them as secrets, with the variables that those refer to. */
export function secretsIn({loaded, variables}: Pick<Config, 'loaded' | 'variables'>): string[] {
	const [secrets, names] = [new Set<string>(), new Set<string>()];
	function visit(value: unknown, isSecret: boolean): void {
		const {source, id} = asRecord(value);
		if (typeof value === 'string') {
			if (isSecret)
				secrets
					.add(value)
					.add(value.replace(/^(Bearer|Basic) /i, ''))
					.add(own(variables, value.slice(1)) ?? '');
		} else if (Array.isArray(value)) for (const item of value) visit(item, isSecret);
		else if (source === 'env') visit(own(variables, asText(id) ?? ''), true);
		else
			for (const [name, item] of Object.entries(asRecord(value))) {
				names.add(name);
				visit(item, soundsSecret.test(name));
			}
	}
	visit(loaded, false);
	visit(variables, false);
	// A local provider's key is often only its name, as in `apiKey: "ollama"`, and its errors need that word.
	return [...secrets].filter(secret => secret.length >= shortestSecret && !names.has(secret));
}

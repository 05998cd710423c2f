import {readFileSync} from 'node:fs';
import {expandHome} from '../config/files/locate.js';
import {quietly, statOf} from '../store/files/file-system.js';
import type {Snapshot} from '../store/snapshot.js';
import {mebibyte} from '../util/units.js';
import {asList, asRecord, asText, isRecord, own, parseRecord, type Json} from '../util/values.js';
import {obstacle} from './address.js';
import {secretsIn} from '../config/secrets.js';
import {secretHider} from '../model/secrets.js';

/** The gateway's shared secret, and the name of the place that it came from. */
export type Secret = {readonly value: string; readonly source: string};

const variables = {token: 'OPENCLAW_GATEWAY_TOKEN', password: 'OPENCLAW_GATEWAY_PASSWORD'};

function fromFile({savedConfig, location}: Snapshot, {provider, id}: Json): unknown {
	const providers = asRecord(asRecord(savedConfig.loaded.secrets).providers);
	const settings = asRecord(own(providers, asText(provider) ?? 'default'));
	const file = expandHome(asText(settings.path) ?? '', location.home);
	const text = quietly(() => {
		const stats = statOf(file);
		return stats?.isFile() && stats.size <= mebibyte ? new TextDecoder().decode(readFileSync(file)) : undefined;
	});
	if (settings.mode === 'singleValue') return text;
	// The id is a JSON pointer.
	const steps = (asText(id) ?? '').split('/').map(step => step.replaceAll('~1', '/').replaceAll('~0', '~'));
	return steps
		.slice(1)
		.reduce<unknown>(
			(value, step) => (isRecord(value) ? own(value, step) : asList(value)[Number(step)]),
			parseRecord(text),
		);
}

/** A reference to a program or to OpenClaw's own store of secrets is not followed. */
function resolved(snapshot: Snapshot, setting: unknown): unknown {
	const {variables: known} = snapshot.savedConfig;
	if (typeof setting === 'string') {
		const name = /^\$([A-Z][A-Z\d_]*)$/.exec(setting.trim())?.[1];
		return name ? own(known, name) : setting;
	}
	const reference = asRecord(setting);
	if (reference.source === 'env') return own(known, asText(reference.id) ?? '');
	return reference.source === 'file' ? fromFile(snapshot, reference) : undefined;
}

function candidatesFor(snapshot: Snapshot, name: 'token' | 'password'): Secret[] {
	const {loaded, variables: known, unsetVariables} = snapshot.savedConfig;
	const source = `gateway.auth.${name}`;
	const isUnset = unsetVariables.some(({path}) => path.join('.') === source);
	const inConfig = isUnset ? undefined : resolved(snapshot, asRecord(asRecord(loaded.gateway).auth)[name]);
	return [
		{value: asText(inConfig)?.trim() ?? '', source},
		{value: known[variables[name]]?.trim() ?? '', source: variables[name]},
	].filter(({value}) => value);
}

/** Found as the gateway finds it. It is unset only for a gateway that asks for none. */
export function sharedSecretOf(snapshot: Snapshot): Secret | undefined {
	const {mode} = asRecord(asRecord(snapshot.savedConfig.loaded.gateway).auth);
	if (mode === 'none') return undefined;
	const passwords = candidatesFor(snapshot, 'password');
	const name = mode === 'token' || (mode === undefined && passwords.length === 0) ? 'token' : 'password';
	const [secret] = candidatesFor(snapshot, name);
	if (secret) return secret;
	throw obstacle(
		'no-secret',
		`Pairing needs the gateway’s ${name} once, and gateway.auth.${name} gives none that clawloupe can read. Set ${variables[name]} for this one command.`,
	);
}

const longestQuote = 300;

/** The gateway's words, fit to show. An error can quote a URL with a bot's token in it. */
export function quotable(text: string, {savedConfig}: Snapshot, credentials: readonly string[]): string {
	const hide = secretHider([...credentials, ...secretsIn(savedConfig)]);
	return hide(text).replaceAll(/\s+/g, ' ').slice(0, longestQuote);
}

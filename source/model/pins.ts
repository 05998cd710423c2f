import {asText, type Json} from '../util/values.js';
import type {Rules} from './releases.js';

/** The model and the login that someone chose for a session. */
export type Pins = {readonly pinnedModel?: string; readonly pinnedLogin?: string};

/** The gateway sets the same fields when it falls back by itself. Older rows do not say who set them. */
export function pinnedModelOf(entry: Json): string | undefined {
	const model = asText(entry.modelOverride);
	const source = entry.modelOverrideSource ?? (entry.modelOverrideFallbackOriginModel ? 'auto' : 'user');
	return model && source === 'user' ? [asText(entry.providerOverride), model].filter(Boolean).join('/') : undefined;
}

export function pinnedLoginOf({
	authProfileOverride,
	authProfileOverrideSource,
	authProfileOverrideCompactionCount,
}: Json): string | undefined {
	const source =
		asText(authProfileOverrideSource) ?? (authProfileOverrideCompactionCount === undefined ? 'user' : 'auto');
	return source.startsWith('user') ? asText(authProfileOverride) : undefined;
}

export const pinsInWords = ({pinnedModel, pinnedLogin}: Pins): string =>
	[pinnedModel && `the model ${pinnedModel}`, pinnedLogin && `the login ${pinnedLogin}`].filter(Boolean).join(' and ');

/** What to do about a failing session that is pinned. `/model default` leaves a login pinned, so that one is replaced. */
export function unpinAdvice(pins: Pins, {modelCommandFlag}: Pick<Rules, 'modelCommandFlag'>): string | undefined {
	if (!pinsInWords(pins)) return undefined;
	const step = pins.pinnedLogin
		? `Pick another login by sending /model PROVIDER/MODEL@PROFILE${modelCommandFlag} in the chat, or renew that one with "openclaw models auth login".`
		: `Send /model default${modelCommandFlag} in the chat, or mend that model’s key and limits.`;
	return `The session is pinned to ${pinsInWords(pins)}, and a reset keeps that pin. ${step}`;
}

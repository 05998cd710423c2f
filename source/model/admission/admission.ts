import {asRecord, own} from '../../util/values.js';
import type {ChannelRoute} from '../channels/channel.js';
import type {Router} from '../routing/route.js';
import type {ConfigPath} from '../settings.js';

/** Whether a message gets past its channel's policies, to be routed at all. */
export type Admission = {
	readonly verdict: 'admitted' | 'pairing' | 'needs-mention' | 'dropped' | 'unchecked';
	/** The check that stopped it, or that could not be made. */
	readonly check?: 'direct' | 'room' | 'sender' | 'mention';
	readonly reason: string;
	readonly source?: ConfigPath;
	/** What would let it in. */
	readonly advice?: string;
};

/** A value of the config, with where it stands or would stand. */
export type Setting = {readonly value: unknown; readonly path: ConfigPath};

/** What is known of a message beyond what routes it. */
export type Writer = {
	readonly senderId?: string;
	/** It names the bot, replies to it, or matches a mention pattern. */
	readonly mentioned?: boolean;
};

/** A message at its channel's door. */
export type Entrant = Writer & {
	readonly router: Router;
	readonly route: ChannelRoute;
	/** A key of the account's settings, which are the channel's where the account has none. */
	readonly setting: (name: string) => Setting;
	/** The same key of the channel itself. */
	readonly channelSetting: (name: string) => Setting;
	/** The senders whose pairing was approved for the account. */
	readonly approved: readonly string[];
	/** What `/activation` set in the room's session. */
	readonly activation?: string;
};

export const under = (setting: Setting, ...keys: readonly string[]): Setting => ({
	value: keys.reduce((value, key) => own(asRecord(value), key), setting.value),
	path: [...setting.path, ...keys],
});

/** The first that is set, or else the last. */
export const firstSet = (first: Setting, ...others: readonly Setting[]): Setting =>
	[first, ...others].find(({value}) => value !== undefined) ?? others.at(-1) ?? first;

export const keysOf = ({value}: Setting): string[] => Object.keys(asRecord(value));

export const dropped = (check: Admission['check'], reason: string, {path}: Setting, advice?: string): Admission => ({
	verdict: 'dropped',
	check,
	reason,
	source: path,
	advice,
});

export const unchecked = (check: Admission['check'], reason: string, setting?: Setting): Admission => ({
	verdict: 'unchecked',
	check,
	reason,
	source: setting?.path,
});

export const admitted = (reason: string, {path}: Setting): Admission => ({verdict: 'admitted', reason, source: path});

/** The last check in a room. `requirement` counts as true unless it is false. */
export function byMention({mentioned}: Writer, requirement: Setting): Admission {
	if (requirement.value === false) return admitted('the room is allowed, and needs no mention', requirement);
	if (mentioned) return admitted('the room is allowed, and the bot is mentioned', requirement);
	return {
		verdict: 'needs-mention',
		check: 'mention',
		reason: `the room requires a mention${requirement.value === undefined ? ', as it does by default' : ''}`,
		source: requirement.path,
		advice: 'Mention the bot or reply to it, or set requireMention to false for the room.',
	};
}

/** `/activation` is stored in the session, and stands in for `requireMention`. */
export const activationOf = ({activation}: Entrant): Setting => ({
	value: activation === undefined ? undefined : activation !== 'always',
	path: ['/activation'],
});

export const roomsDisabled = (policy: Setting): Admission =>
	dropped('room', 'groupPolicy is disabled', policy, 'Set it to allowlist, and list the room.');

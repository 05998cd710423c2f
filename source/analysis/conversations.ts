import {chatIdOf} from '../model/chat-records.js';
import {rulesExplain} from '../model/routing/explain.js';
import type {Message} from '../model/routing/message.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {each, type Task} from '../util/task.js';
import {fold} from '../util/values.js';
import {linkNamesOf} from './lookup.js';
import {chatsIn, type NamedChatRecord} from './senders.js';

/** A conversation's traffic in one session. */
export type Stay = {
	readonly session: Session;
	readonly lastAt: number;
	readonly inContext: boolean;
	/** Some agent, scope, link or binding would give the chat this session's key. */
	readonly isExplained: boolean;
};

/** One channel, account and peer, as recovered from the stores. */
export type Conversation = {
	readonly id: string;
	/** What its next message would look like. Facts that were not stored are unset. */
	message: Message & {readonly accountId: string};
	name?: string;
	caseLost: boolean;
	lacksParent?: boolean;
	/** The latest first. */
	readonly stays: Stay[];
};

export function messageFrom(record: NamedChatRecord, known?: Message): Conversation['message'] {
	return {
		channel: record.channel,
		accountId: record.accountId,
		peer: record.peer,
		parentPeer: known?.parentPeer ?? record.parentPeer,
		guildId: known?.guildId ?? record.guildId,
		teamId: known?.teamId ?? record.teamId,
		memberRoleIds: known?.memberRoleIds ?? record.memberRoleIds,
	};
}

export function* findConversations(snapshot: Snapshot): Task<Conversation[]> {
	const found = new Map<string, Conversation>();
	const linkNames = new Set([snapshot.savedConfig, snapshot.config].flatMap(linkNamesOf));
	const boundKeys = new Set(snapshot.shared.runtimeBindings.map(binding => binding.targetKey));
	yield* each(snapshot.sessions, session => {
		for (const record of chatsIn(snapshot, session)) {
			const id = chatIdOf(record);
			const conversation = found.get(id) ?? {id, message: messageFrom(record), caseLost: true, stays: []};
			const peer = conversation.caseLost ? record.peer : conversation.message.peer;
			conversation.message = {...messageFrom(record, conversation.message), peer};
			conversation.caseLost &&= record.caseLost === true;
			conversation.name ??= record.name;
			conversation.lacksParent ||= record.lacksParent;
			const isExplained = rulesExplain(record, session.key, linkNames) || boundKeys.has(session.key);
			const stay = {session, lastAt: record.lastAt ?? session.updatedAt ?? 0, inContext: record.inContext, isExplained};
			const place = conversation.stays.findLastIndex(other => other.lastAt >= stay.lastAt) + 1;
			conversation.stays.splice(place, 0, stay);
			found.set(id, conversation);
		}
	});
	return [...found.values()];
}

/** A conversation in a few words, such as `telegram 410000101 (Ada)`. */
export function nameOf({message: {channel, accountId, peer}, name}: Pick<Conversation, 'message' | 'name'>): string {
	const place = accountId === 'default' ? channel : `${channel}/${accountId}`;
	return `${place} ${peer.id}${name && !fold(name).startsWith(fold(peer.id)) ? ` (${name})` : ''}`;
}

/** The same for a list, which leads with the name: `Ada  telegram 410000101`. */
export const whoIn = ({message, name}: Pick<Conversation, 'message' | 'name'>): string =>
	`${name && !fold(name).startsWith(fold(message.peer.id)) ? `${name}  ` : ''}${nameOf({message})}`;

import type {Session} from '../model/session.js';
import {addTo} from '../util/values.js';
import {each, type Task} from '../util/task.js';
import type {Conversation} from './conversations.js';

/** Another session that one of a session's chats wrote into: later, or before it came here. */
export type Relative = {
	readonly relation: 'moved-to' | 'came-from';
	readonly session: Session;
	readonly chat: Conversation;
};

/** By session id. */
export function* relativesIn(conversations: readonly Conversation[]): Task<Map<string, Relative[]>> {
	const relatives = new Map<string, Relative[]>();
	yield* each(conversations, chat => {
		// A thread's session is where part of a chat goes, and no place that it moved to.
		const stays = chat.stays.filter(({session}) => !session.key.includes(':thread:'));
		for (const [index, {session: later}] of stays.entries()) {
			const earlier = stays[index + 1]?.session;
			if (!earlier || earlier === later) continue;
			addTo(relatives, earlier.id, {relation: 'moved-to', session: later, chat});
			addTo(relatives, later.id, {relation: 'came-from', session: earlier, chat});
		}
	});
	return relatives;
}

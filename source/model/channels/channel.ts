import type {Json} from '../../util/values.js';
import type {Admission, Entrant} from '../admission/admission.js';
import type {Lane} from '../messages/arrival.js';
import type {Message, Peer} from '../routing/message.js';
import {routeCore, type Route, type Router} from '../routing/route.js';
import type {PeerKind} from '../settings.js';

/** A message on its way to the router, with the settings of the account that received it. */
export type Incoming = {
	readonly router: Router;
	readonly message: Message & {readonly accountId: string};
	readonly account: Json;
	readonly isDefaultAccount: boolean;
};

/** A part of the key that the message did not give. It stands in the key as `<room>` or `<sender>`. */
export type Missing = 'room' | 'sender';

/** Stands in a key for the id of a message that opens a thread. */
export const threadRoot = '<root>';

export type ChannelRoute = Route & {
	/** Where the plugin departs from the core rules, in words. */
	readonly notes: readonly string[];
	readonly missing?: Missing;
	/** The message named a thread, which plays no part in its key. */
	readonly ignoresThread?: boolean;
};

/** What one conversation row, or a session's delivery fields, say about a chat. */
export type StoredChat = {
	readonly channel: string;
	readonly kind: PeerKind;
	/** The sender's address in a DM, and some address of the room otherwise. */
	readonly from?: string;
	/** The reply target. */
	readonly to?: string;
	readonly threadId?: string;
	/** The guild or team of a room. */
	readonly space?: string;
	/** The peer in the session's key, in lower case. */
	readonly keyPeer?: Peer;
	/** The peer in the key of the session's parent. */
	readonly parentKeyPeer?: Peer;
	/** What the plugin handed the router, where it stores that. */
	readonly routed?: Omit<Partial<Message>, 'peer'> & {readonly peerId: string};
};

/** A chat as the router would meet it. */
export type Chat = Omit<Message, 'channel' | 'accountId' | 'threadId'> & {
	/** The id under which a DM's writer is recorded, where that is not the peer's. */
	readonly senderId?: string;
	/** It has a parent that was not stored. */
	readonly lacksParent?: boolean;
	/** The peer id was stored in lower case only. */
	readonly caseLost?: boolean;
};

/** All that is particular to one channel's plugin. What a channel leaves out follows the core rules. */
export type Channel = {
	readonly id: string;

	/** Any of these on the channel itself makes an account called `default` beside the named ones. */
	readonly login?: {readonly keys: readonly string[]; readonly variable?: string};
	/** Blocks that an account merges with the channel's, where it replaces any other. */
	readonly mergedBlocks?: readonly string[];
	/** A default account that outranks `defaultAccount`. */
	readonly preferredAccount?: (router: Router) => string | undefined;
	/** A named account takes what it lacks from the one called `default`, before the channel. */
	readonly inheritsDefaultAccount?: boolean;

	/** Its policies on who may write. A channel without them is never called admitted. */
	readonly admit?: (entrant: Entrant) => Admission;
	/** Reads the key under which its messages are queued. */
	readonly lane?: (laneKey: string, eventId: string) => Lane | undefined;
	/** It keeps what it admitted and what it sent. */
	readonly hasMessageCache?: boolean;

	readonly route?: (arrival: Incoming) => ChannelRoute;
	/** The id that a binding's peer stands for. */
	readonly bindingPeerId?: (peer: Peer) => string;
	/** The ids by which an ACP binding can hold a routed message, best first. Unset if the channel has none. */
	readonly acpIds?: (message: Message) => ReadonlyArray<string | undefined>;
	/** An ACP binding's peer id in that same form. */
	readonly acpId?: (written: string) => string;
	/** The same for a binding made at run time. By default, the thread and then the peer. */
	readonly runtimeIds?: (message: Message) => ReadonlyArray<string | undefined>;
	/** A key of `broadcast` that names no channel and still holds this chat. */
	readonly bareBroadcastId?: (message: Message) => string | undefined;
	/** Under such a key, the plugin only swaps the agent in the usual key. */
	readonly broadcastKeepsKey?: boolean;

	/** The routed id for an address from which the common prefixes are already gone. */
	readonly idOf?: (address: string) => string;
	/** Corrects the common reading of a stored chat. */
	readonly chatOf?: (stored: StoredChat, chat: Chat) => Partial<Chat>;
	/** The message's own thread id, given the suffix of its key. */
	readonly threadIn?: (suffix: string, peer: Peer) => string | undefined;
	/** Keys, without their agent, that the channel's own settings could give this chat. */
	readonly otherKeys?: (message: Incoming['message']) => readonly string[];
	/** Two room ids that differ in case are two rooms. */
	readonly keepsRoomCase?: boolean;
	/** A thread has a plain key of its own, so only its delivery shows what it is. */
	readonly threadsAreRooms?: boolean;
};

export const noting = (route: Route | ChannelRoute, ...notes: Array<string | false | undefined>): ChannelRoute => ({
	...route,
	notes: [...('notes' in route ? route.notes : []), ...notes.flatMap(note => note || [])],
});

/** `replies` gives a thread a session of its own, and `always` makes every other message open a thread too. */
export type Threading = 'never' | 'replies' | 'always';

/** Routes with the thread suffix that the channel gives. `setting` is what makes it `always`. */
export function routeThreaded(
	{router, message}: Incoming,
	threading: Threading,
	setting = '',
	route: (router: Router, message: Incoming['message']) => Route | ChannelRoute = routeCore,
): ChannelRoute {
	if (threading === 'never' && message.threadId) {
		const flat = route(router, {...message, threadId: undefined});
		return {...noting(flat, 'this channel keeps such a thread in the chat’s own session'), ignoresThread: true};
	}
	if (threading !== 'always' || message.threadId) return noting(route(router, message));
	return noting(
		route(router, {...message, threadId: threadRoot}),
		`by ${setting}, each top-level message opens a thread with a session of its own; ${threadRoot} is its id`,
	);
}

export const withoutThreads = (arrival: Incoming): ChannelRoute => routeThreaded(arrival, 'never');

/** The thread becomes a peer of its own, with the room as its parent. */
export const threadAsPeer = (message: Message, peer: Peer): Message => ({
	...message,
	peer,
	parentPeer: message.parentPeer ?? message.peer,
	threadId: undefined,
});

/** The key's peer, where that is the stored chat followed by a topic or a sender. */
export const peerExtendedByKey = ({keyPeer}: StoredChat, {peer}: Chat): Peer =>
	peer.kind !== 'direct' && keyPeer?.id.startsWith(`${peer.id.toLowerCase()}:`)
		? {kind: peer.kind, id: peer.id + keyPeer.id.slice(peer.id.length)}
		: peer;

import type {PeerKind} from '../settings.js';

export type Peer = {readonly kind: PeerKind; readonly id: string};

/** What the router knows of an inbound message. */
export type Message = {
	readonly channel: string;
	readonly accountId?: string;
	readonly peer: Peer;
	readonly parentPeer?: Peer;
	readonly guildId?: string;
	readonly teamId?: string;
	readonly memberRoleIds?: readonly string[];
	readonly threadId?: string;
};

import {usageError} from '../../util/failure.js';
import {fold} from '../../util/values.js';
import {peerKinds, type PeerKind} from '../settings.js';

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

/** Reads `KIND:ID`, split at the first colon. */
export function parsePeer(text: string): Peer {
	const [, written = '', id] = /^([^:]*):(.*)$/s.exec(text) ?? [];
	const kind = peerKinds.find(known => known === fold(written).replace(/^dm$/, 'direct'));
	if (!kind || !id?.trim())
		throw usageError(`A peer is KIND:ID, where KIND is direct, group or channel. Got "${text}".`);
	return {kind, id};
}

import {asList, asRecord, own} from '../../util/values.js';
import {admitted, dropped, unchecked, type Admission, type Entrant, type Setting} from './admission.js';

/** The id that an entry of a channel's lists stands for. It gives nothing for a name, which only the gateway can look up. */
export type IdReader = (entry: string) => string | undefined;

export const entriesOf = ({value}: Setting): string[] =>
	asList(value)
		.map(entry => String(entry).trim())
		.filter(Boolean);

/** A group whose members only the chat service knows gives `undefined`. */
function expanded({router, route}: Entrant, entry: string): Array<string | undefined> {
	const name = /^accessGroup:(.+)$/.exec(entry)?.[1]?.trim();
	if (name === undefined) return [entry];
	const {type, members} = asRecord(own(asRecord(router.settings.accessGroups), name));
	if (type !== 'message.senders') return type === undefined ? [] : [undefined];
	return [route.message.channel, '*'].flatMap(key =>
		asList(asRecord(members)[key]).map(member => String(member).trim()),
	);
}

/** Unset if it depends on a sender who is not known, a name, a live group or a variable that is not set. */
export function isListed(
	entrant: Entrant,
	list: Setting,
	senderId: string | undefined,
	idOf: IdReader,
): boolean | undefined {
	const entries = entriesOf(list).flatMap(entry => expanded(entrant, entry));
	if (entries.includes('*')) return true;
	if (entries.length === 0) return false;
	if (senderId === undefined) return undefined;
	const ids = entries.map(entry => (entry === undefined || entry.includes('${') ? undefined : idOf(entry)));
	if (entries.includes(senderId) || ids.includes(idOf(senderId) ?? senderId)) return true;
	return ids.includes(undefined) ? undefined : false;
}

const cannotTell = 'the list has a name, a live access group or an unset variable, which may be this sender';

/** Gives nothing for a sender who may write in the room. */
export function bySenderList(entrant: Entrant, list: Setting, idOf: IdReader): Admission | undefined {
	const {senderId} = entrant;
	const isAllowed = isListed(entrant, list, senderId, idOf);
	if (isAllowed) return undefined;
	if (isAllowed === undefined)
		return unchecked(
			'sender',
			senderId ? cannotTell : 'only listed senders may write here, and no sender was given',
			list,
		);
	const reason = entriesOf(list).length > 0 && senderId ? `${senderId} is not in the list` : 'nobody is in the list';
	return dropped('sender', `${reason} of senders`, list, 'Add the sender’s id to it.');
}

/** The four values of `dmPolicy`, which every channel shares. */
export function byDmPolicy(entrant: Entrant, policy: Setting, list: Setting, idOf: IdReader): Admission {
	const mode = policy.value ?? 'pairing';
	const senderId = entrant.route.message.peer.id;
	if (mode === 'disabled') return dropped('direct', 'dmPolicy is disabled', policy, 'Set it to pairing or allowlist.');
	if (mode !== 'pairing' && mode !== 'allowlist' && mode !== 'open')
		return unchecked('direct', 'dmPolicy cannot be read', policy);
	const isAllowed = isListed(entrant, list, senderId, idOf);
	if (isAllowed) return admitted(`dmPolicy is ${mode}, and allowFrom covers the sender`, list);
	if (mode === 'pairing' && isListed(entrant, {value: entrant.approved, path: []}, senderId, idOf))
		return admitted('dmPolicy is pairing, and the sender has been approved', policy);
	if (isAllowed === undefined) return unchecked('direct', cannotTell, list);
	if (mode !== 'pairing') {
		const reason = `dmPolicy is ${mode}, and ${mode === 'open' ? 'allowFrom has neither "*" nor the sender' : 'the sender is not in allowFrom'}`;
		return dropped('direct', reason, list, 'Add the sender’s id to it. An approved pairing does not count here.');
	}
	return {
		verdict: 'pairing',
		check: 'direct',
		reason: `dmPolicy is pairing${policy.value === undefined ? ' by default' : ''}, and the sender is not approved`,
		source: policy.path,
		advice: 'Approve the request, or add the sender’s id to allowFrom.',
	};
}

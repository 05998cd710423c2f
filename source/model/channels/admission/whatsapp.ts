import {
	activationOf,
	byMention,
	dropped,
	firstSet,
	keysOf,
	roomsDisabled,
	under,
	type Admission,
	type Entrant,
} from '../../admission/admission.js';
import {byDmPolicy, bySenderList, entriesOf, type IdReader} from '../../admission/senders.js';

const idOf: IdReader = entry => entry.replace(/(:\d+)?@.*/s, '').replaceAll(/\D/g, '');

function admitInGroup(entrant: Entrant): Admission {
	const {setting, route} = entrant;
	const [policy, groups] = [setting('groupPolicy'), setting('groups')];
	if (policy.value === 'disabled') return roomsDisabled(policy);
	const {id} = route.message.peer;
	const listed = keysOf(groups);
	if (listed.length > 0 && !listed.includes(id) && !listed.includes('*'))
		return dropped('room', `group ${id} is not listed`, groups, `Add "${id}": {} to it.`);
	const senders = [setting('groupAllowFrom'), setting('allowFrom')].find(list => entriesOf(list).length > 0);
	const stopped =
		policy.value === 'open' ? undefined : bySenderList(entrant, senders ?? setting('groupAllowFrom'), idOf);
	const ofGroup = under(groups, id, 'requireMention');
	return (
		stopped ??
		byMention(entrant, firstSet(activationOf(entrant), ofGroup, under(groups, '*', 'requireMention'), ofGroup))
	);
}

export function admitWhatsapp(entrant: Entrant): Admission {
	const {setting, route} = entrant;
	if (route.message.peer.kind !== 'direct') return admitInGroup(entrant);
	const admission = byDmPolicy(entrant, setting('dmPolicy'), setting('allowFrom'), idOf);
	// The config does not say which number is linked.
	const mayBeSelf = setting('dmPolicy').value !== 'disabled' && setting('selfChatMode').value !== false;
	return mayBeSelf && (admission.verdict === 'pairing' || admission.verdict === 'dropped')
		? {...admission, reason: `${admission.reason}; only the linked phone itself would get in`}
		: admission;
}

import {fold} from '../../../util/values.js';
import {
	byMention,
	dropped,
	firstSet,
	keysOf,
	roomsDisabled,
	unchecked,
	under,
	type Admission,
	type Entrant,
} from '../../admission/admission.js';
import {bySenderList, entriesOf, type IdReader} from '../../admission/senders.js';
import {admitByDmBlock, admitGroupDm} from './direct-block.js';

const bare = (entry: string) => fold(entry).replace(/^(team:[^:]+:)?(slack|user|channel):/, '');

/** Names are words, and every id that Slack gives out has a digit. */
const idOf: IdReader = entry => /^[uwb](?=.*\d)[a-z\d]+$/.exec(bare(entry))?.[0];
const isRoomId = (key: string) => /^[cg](?=.*\d)[a-z\d]+$/.test(bare(key));

function admitInChannel(entrant: Entrant): Admission {
	const {setting, route} = entrant;
	const [policy, channels] = [setting('groupPolicy'), setting('channels')];
	if (policy.value === 'disabled') return roomsDisabled(policy);
	const {id} = route.message.peer;
	const keys = keysOf(channels);
	const key = keys.find(other => bare(other) === bare(id));
	const matchesNames = setting('dangerouslyAllowNameMatching').value === true;
	if (!key && matchesNames && keys.some(other => other !== '*' && !isRoomId(other)))
		return unchecked('room', 'channels are listed by name, and one may be this channel', channels);
	if (!key && !keys.includes('*') && policy.value !== 'open')
		return dropped('room', `channel ${id} is not listed by its id`, channels, `Add "${id}": {} to it.`);

	const ofChannel = (name: string) => firstSet(under(channels, key ?? id, name), under(channels, '*', name));
	const switchedOff = [ofChannel('enabled'), ofChannel('allow')].find(({value}) => value === false);
	if (switchedOff) return dropped('room', 'the channel is switched off', switchedOff, 'Remove that line.');
	const users = ofChannel('users');
	const stopped = entriesOf(users).length > 0 ? bySenderList(entrant, users, idOf) : undefined;
	return stopped ?? byMention(entrant, firstSet(ofChannel('requireMention'), setting('requireMention')));
}

export function admitSlack(entrant: Entrant): Admission {
	const {kind} = entrant.route.message.peer;
	if (kind === 'direct') return admitByDmBlock(entrant, idOf);
	return kind === 'group' ? admitGroupDm(entrant, isRoomId) : admitInChannel(entrant);
}

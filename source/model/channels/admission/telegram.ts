import {asList} from '../../../util/values.js';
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
	type Setting,
} from '../../admission/admission.js';
import {byDmPolicy, bySenderList, entriesOf, isListed, type IdReader} from '../../admission/senders.js';

/** A user name is never looked up, so it is an id that nobody has. */
const idOf: IdReader = entry => entry.replace(/^(telegram|tg):/i, '');

/** An account cannot open to everyone what the channel keeps to a list. */
function allowFromOf({setting, channelSetting}: Entrant): Setting {
	const [own, channels] = [setting('allowFrom'), channelSetting('allowFrom')];
	const named = (list: Setting) => entriesOf(list).filter(entry => entry !== '*');
	if (own.value === channels.value || named(channels).length === 0 || !entriesOf(own).includes('*')) return own;
	return named(own).length > 0 ? {...own, value: named(own)} : channels;
}

/** A chat has its own block or else that of `*`, and a topic's block is laid over that of `*`. */
function blocksIn(chats: Setting, chatId: string, topicId: string | undefined) {
	const chat = under(chats, keysOf(chats).includes(chatId) || !keysOf(chats).includes('*') ? chatId : '*');
	const ofChat = (key: string) => under(chat, key);
	const ofTopic = (key: string): Setting =>
		topicId
			? firstSet(under(chat, 'topics', topicId, key), under(chat, 'topics', '*', key))
			: {value: undefined, path: []};
	const switchedOff = [ofChat('enabled'), ofTopic('enabled')].find(({value}) => value === false);
	return {ofChat, ofTopic, switchedOff};
}

const switchedOffIn = (check: Admission['check'], setting: Setting) =>
	dropped(
		check,
		`the ${setting.path.includes('topics') ? 'topic' : 'chat'} is switched off`,
		setting,
		'Remove that line.',
	);

function admitDirect(entrant: Entrant): Admission {
	const {peer, threadId} = entrant.route.message;
	const {ofChat, ofTopic, switchedOff} = blocksIn(entrant.setting('direct'), peer.id, threadId?.split(':').at(-1));
	if (switchedOff) return switchedOffIn('direct', switchedOff);
	const own = firstSet(ofTopic('allowFrom'), ofChat('allowFrom'));
	if (own.value !== undefined && isListed(entrant, own, peer.id, idOf) === false)
		return dropped('direct', 'the sender is not in this chat’s allowFrom', own, 'Add the sender’s id to it.');
	return byDmPolicy(
		entrant,
		firstSet(ofChat('dmPolicy'), entrant.setting('dmPolicy')),
		firstSet(own, allowFromOf(entrant)),
		idOf,
	);
}

function groupsOf({setting, channelSetting}: Entrant): Setting {
	const isOnlyAccount = keysOf(channelSetting('accounts')).length <= 1;
	return isOnlyAccount && keysOf(setting('groups')).length === 0 ? channelSetting('groups') : setting('groups');
}

function admitRoom(entrant: Entrant): Admission {
	const {router, route, setting} = entrant;
	const [chatId = '', topicId] = route.message.peer.id.split(':topic:');
	const groups = groupsOf(entrant);
	const {ofChat, ofTopic, switchedOff} = blocksIn(groups, chatId, topicId);
	if (switchedOff) return switchedOffIn('room', switchedOff);

	const accountPolicy = setting('groupPolicy');
	const policy = firstSet(ofTopic('groupPolicy'), ofChat('groupPolicy'), accountPolicy);
	const disabled = [policy, accountPolicy].find(({value}) => value === 'disabled');
	if (disabled) return roomsDisabled(disabled);
	const listed = keysOf(groups);
	const needsListing = listed.length > 0 || accountPolicy.value !== 'open';
	if (needsListing && !listed.includes(chatId) && !listed.includes('*'))
		return dropped('room', `group ${chatId} is not listed`, groups, `Add "${chatId}": {} to it.`);
	if (
		route.matchedBy === 'default' &&
		!route.isChannelsChoice &&
		route.message.accountId !== router.accountsOf('telegram').defaultId
	) {
		const reason = 'an account other than the default takes a group only if a binding matches';
		return dropped('room', reason, {value: undefined, path: ['bindings']}, 'Add a binding for this account.');
	}

	const own = firstSet(ofTopic('allowFrom'), ofChat('allowFrom'));
	const fallback = allowFromOf(entrant);
	const senders = firstSet(own, setting('groupAllowFrom'), fallback.value ? fallback : setting('groupAllowFrom'));
	const isOpenToAll = policy.value === 'open' || (listed.includes(chatId) && asList(senders.value).length === 0);
	const stopped = own.value === undefined && isOpenToAll ? undefined : bySenderList(entrant, senders, idOf);
	const requirement = firstSet(
		ofTopic('requireMention'),
		activationOf(entrant),
		ofChat('requireMention'),
		under(groups, '*', 'requireMention'),
		ofChat('requireMention'),
	);
	return stopped ?? byMention(entrant, requirement);
}

export const admitTelegram = (entrant: Entrant): Admission =>
	entrant.route.message.peer.kind === 'direct' ? admitDirect(entrant) : admitRoom(entrant);

import {asRecord, asText} from '../../util/values.js';
import type {ChannelRoute} from '../channels/channel.js';
import {channelOf} from '../channels/index.js';
import {accountSlug} from '../keys.js';
import type {Router} from '../routing/route.js';
import {dropped, firstSet, keysOf, unchecked, under, type Admission, type Entrant, type Setting} from './admission.js';

type Known = Pick<Entrant, 'senderId' | 'mentioned' | 'approved' | 'activation'>;

/** Judges a routed message by its channel's own rules. */
export function admit(router: Router, route: ChannelRoute, known: Known): Admission {
	const {channel: name, accountId, peer} = route.message;
	const {admit: byChannel, inheritsDefaultAccount} = channelOf(name);
	const block = under({value: router.settings.channels, path: ['channels']}, name);
	const accounts = under(block, 'accounts');
	const accountOf = (id: string) => under(accounts, keysOf(accounts).find(key => accountSlug(key) === id) ?? id);
	const check = peer.kind === 'direct' ? 'direct' : 'room';

	const switchedOff = [block, accountOf(accountId)]
		.map(level => under(level, 'enabled'))
		.find(({value}) => value === false);
	if (switchedOff) return dropped(check, 'it is switched off, so nothing is received', switchedOff, 'Set it to true.');
	if (!byChannel) return unchecked(undefined, `the policies of ${name} are not modelled`);
	if (block.value === undefined) return unchecked(undefined, `${name} is not in the config`, block);
	if (!router.accountsOf(name).byId.has(accountId))
		return unchecked(undefined, `there is no account "${accountId}"`, accounts);

	const inherited = inheritsDefaultAccount ? [accountOf('default'), block] : [block];
	const setting = (key: string) =>
		firstSet(under(accountOf(accountId), key), ...inherited.map(level => under(level, key)));
	return byChannel({...known, router, route, setting, channelSetting: key => under(block, key)});
}

/** The setting under which the final text of a turn is not posted, and only the `message` tool reaches the chat. */
export function toolOnlySetting({settings}: Router, inRoom: boolean): Setting['path'] | undefined {
	const messages = {value: asRecord(settings.messages), path: ['messages']};
	const general = under(messages, 'visibleReplies');
	const {value, path} = inRoom ? firstSet(under(messages, 'groupChat', 'visibleReplies'), general) : general;
	return asText(value) === 'message_tool' ? path : undefined;
}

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
	type Setting,
} from '../../admission/admission.js';
import {bySenderList, entriesOf, type IdReader} from '../../admission/senders.js';
import {admitByDmBlock, admitGroupDm} from './direct-block.js';

const idOf: IdReader = entry => /^(?:discord:|user:|pk:|<@!?)?(\d+)>?$/.exec(entry)?.[1];
const isId = (key: string) => /^\d+$/.test(key);
const hasNames = (list: Setting) => keysOf(list).some(key => key !== '*' && !isId(key));

/** The block under the first of the ids that is listed, else under `*`. A name may outrank that, so it gives `named`. */
function entryIn(list: Setting, ids: ReadonlyArray<string | undefined>): Setting | 'named' | undefined {
	const id = ids.find(candidate => keysOf(list).includes(candidate ?? ''));
	if (id) return under(list, id);
	if (hasNames(list)) return 'named';
	return keysOf(list).includes('*') ? under(list, '*') : undefined;
}

/** A member needs to be in either list, of those that have entries. */
function byMembership(entrant: Entrant, users: Setting, roles: Setting): Admission | undefined {
	const wanted = entriesOf(roles).map(role => role.replace(/^role:/, ''));
	const held = entrant.route.message.memberRoleIds;
	if (wanted.some(role => role === '*' || held?.includes(role))) return undefined;
	const hasUsers = entriesOf(users).length > 0;
	const asUser = hasUsers ? bySenderList(entrant, users, idOf) : undefined;
	if (wanted.length === 0 || (hasUsers && asUser?.verdict !== 'dropped')) return asUser;
	return held?.some(Boolean)
		? dropped('sender', 'the sender has none of the listed roles', roles, 'Give the sender one of them.')
		: unchecked('sender', 'only some roles may write here, and no role was given', roles);
}

function admitInGuild(entrant: Entrant): Admission {
	const {guildId, peer, parentPeer} = entrant.route.message;
	const [policy, guilds] = [entrant.setting('groupPolicy'), entrant.setting('guilds')];
	if (policy.value === 'disabled') return roomsDisabled(policy);
	const hasGuilds = keysOf(guilds).length > 0;
	if (!guildId && keysOf(guilds).some(key => key !== '*'))
		return unchecked('room', 'it depends on the guild, and none was given', guilds);
	const guild = entryIn(guilds, [guildId]);
	if (guild === 'named') return unchecked('room', 'guilds are listed by name, and one may be this guild', guilds);
	if (!guild && (hasGuilds || policy.value !== 'open'))
		return dropped(
			'room',
			guildId ? `guild ${guildId} is not listed` : 'no guild is listed',
			guilds,
			'Add the guild’s id to it.',
		);

	const ofGuild = (key: string) => under(guild ?? under(guilds, guildId ?? '*'), key);
	const channels = ofGuild('channels');
	const channel = entryIn(channels, [peer.id, parentPeer?.id]);
	if (channel === 'named')
		return unchecked('room', 'channels are listed by name, and one may be this channel', channels);
	if (!channel && keysOf(channels).length > 0) {
		const id = parentPeer?.id ?? peer.id;
		return dropped('room', `channel ${id} is not listed`, channels, `Add "${id}": {} to it.`);
	}
	const switchedOff =
		channel && [under(channel, 'enabled'), under(channel, 'allow')].find(({value}) => value === false);
	if (switchedOff) return dropped('room', 'the channel is switched off', switchedOff, 'Remove that line.');
	const nearest = (key: string) => (channel ? firstSet(under(channel, key), ofGuild(key)) : ofGuild(key));
	return byMembership(entrant, nearest('users'), nearest('roles')) ?? byMention(entrant, nearest('requireMention'));
}

export function admitDiscord(entrant: Entrant): Admission {
	const {peer, guildId} = entrant.route.message;
	if (peer.kind === 'direct') return admitByDmBlock(entrant, idOf);
	return peer.kind === 'group' && !guildId ? admitGroupDm(entrant, isId) : admitInGuild(entrant);
}

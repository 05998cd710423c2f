import {fold} from '../../../util/values.js';
import {
	admitted,
	dropped,
	firstSet,
	unchecked,
	under,
	type Admission,
	type Entrant,
} from '../../admission/admission.js';
import {byDmPolicy, entriesOf, type IdReader} from '../../admission/senders.js';

/** Discord and Slack share the `dm` block. Before 2026.8 the policy and the list could stand in it too. */
export function admitByDmBlock(entrant: Entrant, idOf: IdReader): Admission {
	const {setting} = entrant;
	const block = setting('dm');
	const enabled = under(block, 'enabled');
	if (enabled.value === false) return dropped('direct', 'DMs are switched off', enabled, 'Remove that line.');
	const either = (name: string, older: string) => firstSet(setting(name), under(block, older), setting(name));
	return byDmPolicy(entrant, either('dmPolicy', 'policy'), either('allowFrom', 'allowFrom'), idOf);
}

export function admitGroupDm({setting, route}: Entrant, isId: (entry: string) => boolean): Admission {
	const [enabled, list] = [under(setting('dm'), 'groupEnabled'), under(setting('dm'), 'groupChannels')];
	if (enabled.value !== true)
		return dropped('room', 'group DMs are off unless switched on', enabled, 'Set it to true.');
	const entries = entriesOf(list).map(entry => entry.replace(/^channel:/i, ''));
	if (entries.length === 0 || entries.some(entry => entry === '*' || fold(entry) === fold(route.message.peer.id)))
		return admitted('group DMs are switched on', enabled);
	return entries.every(isId)
		? dropped('room', 'this group DM is not listed', list, 'Add its id to it.')
		: unchecked('room', 'the list has names, one of which may be this group DM', list);
}

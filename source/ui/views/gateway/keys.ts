import type {Controls, KeyBinding} from '../../keys/binding.js';
import {homeView} from '../../state.js';
import type {Ui, View} from '../../view.js';
import {profileList} from './state.js';

const copyCommand = ({overview: {connectCommand}}: Ui) =>
	connectCommand ? {what: 'the command', text: connectCommand} : undefined;

export const panes: View['panes'] = {profiles: {list: profileList, copy: copyCommand}, status: {copy: copyCommand}};

async function openProfile({ui, answered, say, dispatch, switchTo}: Controls): Promise<void> {
	const {selected} = await answered(profileList);
	if (ui.state.progress) say('An action is still running.');
	else if (selected?.isCurrent) dispatch({type: 'show', view: homeView});
	else if (selected) await switchTo(selected.stateDir);
}

const basisOf = ({overview}: Ui) => overview.connection.incognito?.basis;

export const keys: KeyBinding[] = [
	{keys: ['enter'], description: 'Open the profile', hint: 'open', run: openProfile},
	{
		keys: ['i'],
		description: 'Watch for incognito sessions, or stop',
		hint: 'incognito',
		when: ui => basisOf(ui) === 'unwatched' || basisOf(ui) === 'seen',
		run: ({ui, watchIncognito}) => watchIncognito(basisOf(ui) === 'unwatched'),
	},
];

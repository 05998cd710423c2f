import type {ListedFinding} from '../../../questions/findings.js';
import {fragmentIn} from '../../../wording/findings.js';
import type {KeyBinding} from '../../keys/binding.js';
import {copyFocused, open} from '../../keys/handlers.js';
import type {UiEvent} from '../../ui-event.js';
import type {Clip, PaneKeys, Ui, View} from '../../view.js';
import {showPlan} from '../cleanup/state.js';
import {showGateway} from '../gateway/state.js';
import {showMessages} from '../messages/state.js';
import {formFor, showTrace} from '../routing/message.js';
import {propose, showScopes} from '../routing/state.js';
import {showRuns} from '../runs/state.js';
import {showSession} from '../sessions/state.js';
import {showWatch} from '../watchers/state.js';
import {findingList, selectedFinding} from './state.js';

function showEvidence({lead, leadSession}: ListedFinding): UiEvent[] | undefined {
	switch (lead?.to) {
		case 'session':
			return showSession(leadSession?.id ?? '');
		case 'watchers':
			return showWatch(lead.key);
		case 'trace':
			return [...propose([]), ...showTrace(formFor({message: lead.message}))];
		case 'simulation':
			return [...propose(lead.edits), showScopes];
		case 'messages':
			return showMessages({filter: lead.filter});
		case 'runs':
			return showRuns(lead.filter);
		case 'gateway':
			return showGateway;
		case 'cleanup':
			return showPlan(lead.daysAhead);
		case undefined:
			return [{type: 'show', view: 'findings', pane: 'finding'}];
	}
}

function commandClip(ui: Ui): Clip | undefined {
	const text = selectedFinding(ui)?.fix.command;
	return text ? {what: 'the command', text} : undefined;
}

const aboutFinding: PaneKeys = {
	open(ui) {
		const finding = selectedFinding(ui);
		return finding && showEvidence(finding);
	},
	copy(ui) {
		const finding = selectedFinding(ui);
		const text = finding && fragmentIn(finding.fix);
		return text ? {what: 'the config fragment', text} : commandClip(ui);
	},
};

export const panes: View['panes'] = {
	findings: {...aboutFinding, list: findingList},
	finding: {...aboutFinding, describes: 'findings'},
};

export const keys: KeyBinding[] = [
	{keys: ['enter'], description: 'Go to the evidence', hint: 'evidence', run: open},
	{
		keys: ['y'],
		description: 'Copy the fix: its config fragment, or else its command',
		hint: 'copy fix',
		run: copyFocused,
	},
	{
		keys: ['Y'],
		description: 'Copy the fix’s command',
		hint: 'copy command',
		when: ui => commandClip(ui) !== undefined,
		run: ({ui, copy}) => copy(commandClip(ui)),
	},
];

import type {Edit} from '../../../config/edits.js';
import {dmScopes, type DmScope} from '../../../model/settings.js';
import type {AnswerOf} from '../../../questions/index.js';
import {Failure} from '../../../util/failure.js';
import {mostSenders} from '../../../wording/session.js';
import type {Answer} from '../../answers.js';
import {askList, wholeList} from '../../list.js';
import {filterOf} from '../../state.js';
import type {UiEvent} from '../../ui-event.js';
import type {Moment, Ui} from '../../view.js';
import {viewState} from '../../view-state.js';
import {inboundIn} from './message.js';

/** `edits` are the what-ifs that the view simulates. */
export const routingState = viewState<{readonly edits: readonly Edit[]}>('routing', {edits: []});

export const propose = (edits: readonly Edit[]): UiEvent[] => [
	routingState.set({edits}),
	{type: 'place', pane: 'scopes', place: undefined},
];

export const showScopes: UiEvent = {type: 'show', view: 'routing', pane: 'scopes', canReturn: true};

export const isSimulating = ({view, focus}: Moment): boolean =>
	view.id === 'routing' && focus !== 'message' && focus !== 'trace';

export const askChoice = ({ask, state}: Ui) => ask('scopeChoice', routingState.of(state));

const scopeRows = dmScopes.map(id => ({id}));

export function scopeList(ui: Ui) {
	const {value, isPending} = askChoice(ui);
	return wholeList(ui.state, 'scopes', {value: scopeRows, isPending}, dmScopes.indexOf(value?.proposed ?? 'main'));
}

export const selectedScope = (ui: Ui): DmScope => scopeList(ui).selected?.id ?? 'main';

export function conversationList(ui: Ui) {
	const filter = filterOf(ui.state, 'routing');
	// A row holds every scope, so only a filter makes the list depend on the selected one.
	const scope = filter ? selectedScope(ui) : 'main';
	return askList(ui, 'conversations', ['conversations', {...routingState.of(ui.state), filter, scope}]);
}

export function askTrace({ask, state}: Ui): Answer<AnswerOf<'trace'>> {
	try {
		const inbound = inboundIn(state.fields);
		return inbound ? ask('trace', {...routingState.of(state), inbound, mostSenders}) : {isPending: false};
	} catch (error) {
		if (error instanceof Failure) return {failure: error.message, isPending: false};
		throw error;
	}
}

const readSimulation = (ui: Ui) => ({
	choice: askChoice(ui),
	summaries: ui.ask('scopes', routingState.of(ui.state)),
	scopes: scopeList(ui),
	scope: selectedScope(ui),
	conversations: conversationList(ui),
});

export type SimulationProps = ReturnType<typeof readSimulation>;

export const read = (ui: Ui) => (isSimulating(ui) ? {simulation: readSimulation(ui)} : {trace: askTrace(ui)});

export type Props = ReturnType<typeof read>;

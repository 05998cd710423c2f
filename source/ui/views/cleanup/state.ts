import type {CleanupOptions} from '../../../analysis/cleanup.js';
import {parseValue} from '../../../config/edits.js';
import {isOn, type FormField} from '../../form.js';
import {askList} from '../../list.js';
import {filterOf, type State} from '../../state.js';
import type {UiEvent} from '../../ui-event.js';
import type {Ui} from '../../view.js';
import {viewState} from '../../view-state.js';

export const cleanupState = viewState('cleanup', {bySize: false});

const limits = ['pruneAfter', 'maxEntries', 'preserveRecent'] as const;

/** The fields that make the plan on screen differ from what enforcing would do. */
export const whatIfFields = [...limits, 'date'] as const;

export const whatIfForm: readonly FormField[] = [
	...limits.map(id => ({id, label: id})),
	{id: 'date', label: 'date', hint: 'now, or +7d'},
	{id: 'activeKey', label: '--active-key', hint: 'none'},
	{id: 'fixDmScope', label: '--fix-dm-scope', isSwitch: true},
	{id: 'fixMissing', label: '--fix-missing', isSwitch: true},
];

const typedIn = ({fields}: State, id: string) => fields[id]?.trim() || undefined;

export const whatIfsIn = (state: State): string[] => whatIfFields.filter(id => typedIn(state, id));

export const optionsIn = (state: State): CleanupOptions => ({
	fixDmScope: isOn(state, 'fixDmScope'),
	fixMissing: isOn(state, 'fixMissing'),
	activeKey: typedIn(state, 'activeKey'),
});

export const showPlan = (daysAhead: number | undefined): UiEvent[] => [
	{type: 'fill', fields: {date: daysAhead ? `+${daysAhead}d` : ''}},
	{type: 'show', view: 'cleanup', pane: 'plan', canReturn: true},
];

export function planList(ui: Ui) {
	const {state} = ui;
	const edits = limits.flatMap(name => {
		const typed = typedIn(state, name);
		return typed ? {path: ['session', 'maintenance', name], value: parseValue(typed)} : [];
	});
	const params = {
		options: optionsIn(state),
		edits,
		date: typedIn(state, 'date'),
		filter: filterOf(state, 'cleanup'),
		...cleanupState.of(state),
	};
	return askList(ui, 'plan', ['cleanupRows', params]);
}

export const read = (ui: Ui) => ({plan: planList(ui), limits: ui.ask('cleanupLimits', {}).value});

export type Props = ReturnType<typeof read>;

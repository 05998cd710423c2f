import type {Page} from '../questions/page.js';
import {wholeList, type List} from './list.js';
import type {FieldId, PaneId, State} from './state.js';
import type {PaneKeys} from './view.js';

export type FormField = {
	readonly id: FieldId;
	readonly label: string;
	/** Shown while it is empty. */
	readonly hint?: string;
	readonly isSwitch?: boolean;
};

export const isOn = ({fields}: State, id: FieldId): boolean => fields[id] === 'on';

export const formList = (state: State, pane: PaneId, form: readonly FormField[]): List<Page<FormField>> =>
	wholeList(state, pane, {value: form, isPending: false});

/** The keys of a pane of fields. Enter edits the selected one, or switches it. */
export const formPane = (pane: PaneId, form: readonly FormField[]): PaneKeys => ({
	form,
	list: ({state}) => formList(state, pane, form),
	open({state}) {
		const {id = '', isSwitch} = formList(state, pane, form).selected ?? {};
		return [isSwitch ? {type: 'fill', fields: {[id]: isOn(state, id) ? '' : 'on'}} : {type: 'edit', field: id}];
	},
});

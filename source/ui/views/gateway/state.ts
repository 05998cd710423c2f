import {matching} from '../../../util/values.js';
import {wholeList} from '../../list.js';
import {filterOf} from '../../state.js';
import type {UiEvent} from '../../ui-event.js';
import type {Ui} from '../../view.js';

export const showGateway: UiEvent[] = [{type: 'show', view: 'gateway', canReturn: true}];

export function profileList({state, ask}: Ui) {
	const {value, failure, isPending} = ask('profiles', {});
	const rows = value && matching(value, filterOf(state, 'gateway'), ({name = '', stateDir}) => `${name} ${stateDir}`);
	const current = rows?.findIndex(({isCurrent}) => isCurrent) ?? 0;
	return wholeList(state, 'profiles', {value: rows, failure, isPending}, Math.max(0, current));
}

export const read = (ui: Ui) => ({list: profileList(ui)});

export type Props = ReturnType<typeof read>;

import type {ListedFinding} from '../../../questions/findings.js';
import {matching} from '../../../util/values.js';
import {wholeList} from '../../list.js';
import {filterOf} from '../../state.js';
import type {Ui} from '../../view.js';

export const askFindings = ({ask}: Ui) => ask('findings', {mostKeys: 1});

export function findingList(ui: Ui) {
	const {value, ...answer} = askFindings(ui);
	const filter = filterOf(ui.state, 'findings');
	const shown = value && matching(value.findings, filter, ({severity, id, title}) => `${severity} ${id} ${title}`);
	const rows = shown?.map(finding => ({id: `${finding.id} ${finding.cause}`, finding}));
	return wholeList(ui.state, 'findings', {...answer, value: rows});
}

export const selectedFinding = (ui: Ui): ListedFinding | undefined => findingList(ui).selected?.finding;

export const read = (ui: Ui) => ({list: findingList(ui), checkup: askFindings(ui).value});

export type Props = ReturnType<typeof read>;

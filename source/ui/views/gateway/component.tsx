import type {ReactNode} from 'react';
import {statusBlocks} from '../../../wording/connection.js';
import {profileColumns} from '../../../wording/profiles.js';
import {useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {Pane} from '../../components/pane.js';
import {Table} from '../../components/table.js';
import {filterOf} from '../../state.js';
import type {Props} from './state.js';

const howToWatch =
	'Press i to watch for them. The gateway then sends every session’s events, and only these keys are kept.';

export function Gateway({list}: Props): ReactNode {
	const {state, overview} = useScreen();
	const filter = filterOf(state, 'gateway');
	return (
		<>
			<Pane id="profiles" title={['Profiles', filter && `/${filter}`]} answer={list}>
				<Table list={list} columns={profileColumns(overview.home)} empty="No profile matches. Esc clears the filter." />
			</Pane>
			<Pane id="status" title={['The open gateway', list.value?.rows.find(({isCurrent}) => isCurrent)?.name]}>
				<Detail blocks={statusBlocks(overview, overview.clock, howToWatch)} />
			</Pane>
		</>
	);
}

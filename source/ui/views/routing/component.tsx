import type {ReactNode} from 'react';
import {dmScopes, type DmScope} from '../../../model/settings.js';
import type {ConversationRow} from '../../../questions/simulation.js';
import {dim} from '../../../terminal/line.js';
import {columnsOver, type Column} from '../../../terminal/table.js';
import {effects, figureColumns, fragmentBlocks, landingLine, moveColumns} from '../../../wording/simulation.js';
import {traceBlocks} from '../../../wording/trace.js';
import {usePane, useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {Form} from '../../components/form.js';
import {Notice} from '../../components/notice.js';
import {counted, Pane} from '../../components/pane.js';
import {Table} from '../../components/table.js';
import {filterOf} from '../../state.js';
import {messageForm} from './message.js';
import type {Props, SimulationProps} from './state.js';

export const sideBySideFrom = 150;

type ScopeRow = {readonly id: DmScope};

function scopeColumns({choice, summaries: {value, failure, isPending}}: SimulationProps): Array<Column<ScopeRow>> {
	const figures = columnsOver(figureColumns, ({id}: ScopeRow) => (isPending ? undefined : value?.[id].figures));
	return [
		{title: 'DMSCOPE', cell: ({id}) => [id, dim(id === choice.value?.today ? ' (today)' : '')]},
		...(failure ? figures.map(column => ({...column, cell: () => []})) : figures),
	];
}

const sideBySide = (selected: DmScope): Array<Column<ConversationRow>> => [
	{title: 'CONVERSATION', share: 1.5, cell: ({under}) => [under[selected].name]},
	...dmScopes.map(scope => ({
		title: scope === selected ? `▸ ${scope}` : scope,
		share: scope === 'main' ? 0.7 : 1,
		cell: ({under}: ConversationRow, width: number) => landingLine(under[scope].proposed, Math.min(39, width)),
	})),
	{title: 'EFFECT', width: 12, cell: ({under}) => [effects[under[selected].effect]]},
];

function Conversations({conversations, scope}: SimulationProps): ReactNode {
	const columns =
		usePane().width >= sideBySideFrom
			? sideBySide(scope)
			: columnsOver(moveColumns, ({under}: ConversationRow) => under[scope]);
	const empty = conversations.value?.stored
		? 'No conversation matches. Esc clears the filter.'
		: 'The stores hold no channel conversation yet.';
	return <Table list={conversations} columns={columns} empty={empty} />;
}

function Simulation(props: SimulationProps): ReactNode {
	const {choice, summaries, scopes, scope, conversations} = props;
	const {total, stored} = conversations.value ?? {};
	const title = counted('Conversations', filterOf(useScreen().state, 'routing'), total, stored);
	const consequences = summaries.value?.[scope].consequences ?? [];
	return (
		<>
			<Pane id="scopes" title={['Scopes', choice.value?.isWhatIf && 'with what-ifs']}>
				<Table list={scopes} columns={scopeColumns(props)} empty="" />
			</Pane>
			<Pane id="conversations" title={title} answer={conversations}>
				<Conversations {...props} />
			</Pane>
			<Pane id="consequences" title={`Under ${scope}`} answer={summaries}>
				<Detail blocks={[...consequences, ...fragmentBlocks(choice.value?.fragments[scope])]} />
			</Pane>
		</>
	);
}

export function Routing({simulation, trace}: Props): ReactNode {
	const {clock} = useScreen().overview;
	if (simulation) return <Simulation {...simulation} />;
	return (
		<>
			<Pane id="message" title="Message">
				<Form fields={messageForm} />
			</Pane>
			<Pane id="trace" title={['Trace', trace.value?.isWhatIf && 'what-if']} answer={trace}>
				{trace.value ? (
					<Detail blocks={traceBlocks(trace.value, clock)} />
				) : (
					<Notice text="Enter a channel and a peer, or press w on a session to start from it." />
				)}
			</Pane>
		</>
	);
}

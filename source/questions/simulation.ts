import {findConversations, nameOf, whoIn} from '../analysis/conversations.js';
import type {Landing} from '../analysis/landing.js';
import {
	baselineOf,
	compareScopes,
	dmScopeOf,
	proposalFragment,
	proposedConfig,
	requireAccepted,
	simulate,
	withScope,
	type Move,
	type Simulation,
} from '../analysis/simulation.js';
import type {Config, ConfigSource} from '../config/config.js';
import {applyEdits, type Edit} from '../config/edits.js';
import {recallInWords} from '../model/memory-recall.js';
import type {Message} from '../model/routing/message.js';
import {dmScopes, type DmScope} from '../model/settings.js';
import type {Snapshot} from '../store/snapshot.js';
import type {Block} from '../terminal/flow.js';
import {derived} from '../util/derived.js';
import type {Task} from '../util/task.js';
import {matching, unique} from '../util/values.js';
import {consequenceBlocks, recallBlocks} from '../wording/consequences.js';
import type {MoveLine, Place, ScopeFigures} from '../wording/simulation.js';
import {type Context} from './context.js';
import {pageOf, type Page, type Window} from './page.js';

type Proposal = {readonly edits: readonly Edit[]};
type ByScope<T> = Readonly<Record<DmScope, T>>;

const byScope = <T>(valueOf: (scope: DmScope) => T) =>
	Object.fromEntries(dmScopes.map(scope => [scope, valueOf(scope)])) as ByScope<T>;

const proposalFrom = derived(({config}: Snapshot, edits: readonly Edit[], source?: ConfigSource) =>
	proposedConfig(config, source, edits),
);

/** The config with `--set`, or the file of `--with-config`, and then these edits. */
export const proposalOf = ({snapshot, proposedSource}: Context, edits: readonly Edit[]): Config =>
	proposalFrom(snapshot, edits, proposedSource);

/** Fails for an edit that cannot even be applied after the others. */
export function tryEdit(context: Context, {edits, edit}: Proposal & {readonly edit: Edit}): void {
	applyEdits(proposalOf(context, edits).written, [edit]);
}

const choiceFor = derived(({savedConfig}: Snapshot, proposal: Config) => {
	const fragmentFor = (scope: DmScope) => {
		const config = withScope(proposal, scope);
		return config.issues.length === 0 ? proposalFragment(savedConfig, config) : undefined;
	};
	const isWhatIf = proposal !== savedConfig;
	return {today: dmScopeOf(savedConfig), proposed: dmScopeOf(proposal), isWhatIf, fragments: byScope(fragmentFor)};
});

/** What is known of the scopes without simulating them. */
export const scopeChoice = (context: Context, {edits}: Proposal) =>
	choiceFor(context.snapshot, proposalOf(context, edits));

const figuresOf = ({sessionCount, shared, moved, stranded}: Simulation): ScopeFigures => ({
	sessions: sessionCount,
	shared: shared.length,
	mostPeople: shared[0]?.people ?? Math.min(1, sessionCount),
	moved: moved.length,
	stranded: stranded.length,
});

export type ScopeSummary = {readonly figures: ScopeFigures; readonly consequences: readonly Block[]};

const summaryOf = (result: Simulation): ScopeSummary => ({
	figures: figuresOf(result),
	consequences: result.moves.length > 0 ? consequenceBlocks(result) : recallBlocks(result),
});

function* baselineFor(snapshot: Snapshot) {
	return yield* baselineOf(snapshot, yield* findConversations(snapshot), snapshot.now);
}

function* compare(snapshot: Snapshot, edits: readonly Edit[], source?: ConfigSource) {
	const proposal = proposalFrom(snapshot, edits, source);
	const baseline = yield* baselineFor(snapshot);
	requireAccepted(snapshot.savedConfig, proposal);
	const results = yield* compareScopes(baseline, proposal);
	return {results, summaries: byScope(scope => summaryOf(results[scope]))};
}

const comparison = (context: Context, edits: readonly Edit[]) =>
	context.inBackground(compare, edits, context.proposedSource);

export const scopes = (context: Context, {edits}: Proposal): ByScope<ScopeSummary> =>
	comparison(context, edits).summaries;

const placeOf = ({key, unknown}: Landing): Place => ({key, unknown});

const lineOf = ({conversation, current, proposed, effect}: Move): MoveLine => ({
	name: whoIn(conversation),
	current: placeOf(current),
	proposed: placeOf(proposed),
	effect,
});

export type ConversationRow = {readonly message: Message; readonly under: ByScope<MoveLine>};

/** `filter` is matched against the conversations as they would be under `scope`. */
type ListParams = Proposal & {readonly filter: string; readonly scope: DmScope; readonly window: Window};

const matchingMoves = derived((_: Snapshot, moves: readonly Move[], filter: string) =>
	matching(
		[...moves.entries()],
		filter,
		([, move]) => `${nameOf(move.conversation)} ${move.proposed.key ?? ''} ${move.effect}`,
	),
);

export function conversations(context: Context, params: ListParams): Page<ConversationRow> & {readonly stored: number} {
	const {edits, filter, scope, window} = params;
	const {results} = comparison(context, edits);
	const {moves} = results[scope];
	// Every simulation lists the conversations in the same order.
	const shown = matchingMoves(context.snapshot, moves, filter);
	const idOf = ([index, {conversation, proposed}]: [number, Move]) =>
		moves[index - 1]?.conversation === conversation
			? `${conversation.id} ${proposed.route.agentId ?? ''} ${index}`
			: conversation.id;
	const toRow = ([index, move]: [number, Move]) => ({
		message: move.conversation.message,
		under: byScope(other => lineOf(results[other].moves[index] ?? move)),
	});
	return {...pageOf(shown, idOf, window, toRow), stored: moves.length};
}

function reportOf(saved: Config, result: Simulation) {
	return {
		...summaryOf(result),
		moves: result.moves.map(move => {
			const {message, stays} = move.conversation;
			return {...lineOf(move), message, storedIn: unique(stays.map(stay => stay.session.key))};
		}),
		shared: result.shared.map(({key, agentId, people, rooms, moves}) => ({
			key,
			agentId,
			people,
			rooms,
			members: unique(moves.map(({conversation: {message}}) => `${message.channel}:${message.peer.id}`)),
		})),
		stranded: result.stranded.map(session => session.key),
		leftBehind: result.leftBehind.map(session => session.key),
		notes: result.memoryRecall ? [recallInWords(result.memoryRecall)] : [],
		fragment: proposalFragment(saved, result.config),
	};
}

export type SimulationReport = ReturnType<typeof reportOf>;

type Simulated = {readonly proposal: SimulationReport} | {readonly scopes: ByScope<SimulationReport>};

function* simulateInFull(snapshot: Snapshot, edits: readonly Edit[], source?: ConfigSource): Task<Simulated> {
	const {savedConfig} = snapshot;
	const proposal = proposalFrom(snapshot, edits, source);
	const baseline = yield* baselineFor(snapshot);
	if (proposal !== savedConfig) return {proposal: reportOf(savedConfig, yield* simulate(baseline, proposal))};
	// One at a time, since a simulation is far larger than its report.
	const reports: Array<[DmScope, SimulationReport]> = [];
	for (const scope of dmScopes)
		reports.push([scope, reportOf(savedConfig, yield* simulate(baseline, withScope(proposal, scope)))]);
	return {scopes: Object.fromEntries(reports) as ByScope<SimulationReport>};
}

/** A proposal in full. With nothing proposed, each of the scopes in full. */
export const simulation = (context: Context, {edits}: Proposal): Simulated =>
	context.inBackground(simulateInFull, edits, context.proposedSource);

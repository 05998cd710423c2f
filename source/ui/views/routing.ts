import {nameOf} from '../../analysis/conversations.js';
import {dmScopeOf, proposalFragment, withScope, type Move} from '../../analysis/simulation.js';
import {dmScopes, type DmScope} from '../../model/settings.js';
import {dim} from '../../terminal/line.js';
import type {Column} from '../../terminal/table.js';
import {effects, fragmentBlocks, landingLine, moveColumns, scopeFigures} from '../../wording/simulation.js';
import type {Scopes} from '../derived.js';
import {isWide, type Layout, type Size} from '../layout.js';
import type {Action} from '../reducer.js';
import {focusOf} from '../state.js';
import type {Body, Scene, View} from '../view.js';
import {counted, matching} from '../widgets/filter.js';
import {listPane, selectedRow, type List} from '../widgets/list.js';
import {whenReady} from '../widgets/pending.js';
import {notice, textPane, type Content} from '../widgets/text.js';
import {formFor, messagePane, showTrace, tracePane} from './trace.js';

const sideBySideFrom = 150;

const scopeList = (scene: Scene): List<DmScope> => ({
	pane: 'scopes',
	rows: dmScopes,
	idOf: scope => scope,
	startAt: dmScopes.indexOf(dmScopeOf(scene.derived.proposal(scene))),
});

export const selectedScope = (scene: Scene): DmScope => selectedRow(scene.state, scopeList(scene)) ?? 'main';

export function shiftScope(scene: Scene, by: number): Action {
	const scope = dmScopes.at((dmScopes.indexOf(selectedScope(scene)) + by) % dmScopes.length);
	return {type: 'select', pane: 'scopes', id: scope ?? 'main'};
}

export const isSimulating = ({state}: Scene): boolean =>
	state.view === 'routing' && !['message', 'trace'].includes(focusOf(state));

function fragmentClip(scene: Scene): Body['copy'] {
	const {derived, snapshot} = scene;
	const [whatIfs, scope] = [derived.proposal(scene), selectedScope(scene)];
	const text = derived.remember(`fragment ${scope}`, [whatIfs, snapshot.savedConfig], () => {
		const proposal = withScope(whatIfs, scope);
		return proposal.issues.length === 0 ? proposalFragment(snapshot.savedConfig, proposal) : undefined;
	});
	return text ? {what: 'the config fragment', text} : undefined;
}

function scopesPane(scene: Scene, size: Size): Body {
	const {state, snapshot, derived} = scene;
	const {value, isPending, failure} = derived.scopes(scene);
	const columns: Array<Column<DmScope>> = [
		{title: 'DMSCOPE', cell: scope => [scope, dim(scope === dmScopeOf(snapshot.savedConfig) ? ' (today)' : '')]},
		...scopeFigures.map(column => ({
			...column,
			cell: (scope: DmScope, width: number) =>
				failure ? [] : column.cell(isPending ? undefined : value?.[scope], width),
		})),
	];
	return {
		title: derived.proposal(scene) === snapshot.savedConfig ? 'Scopes' : 'Scopes · with what-ifs',
		...listPane(state, scopeList(scene), columns, size),
		copy: fragmentClip(scene),
		open: () => [{type: 'show', view: 'routing', pane: 'conversations'}],
	};
}

function sideBySide(scopes: Scopes, moves: readonly Move[], selected: DmScope, top: number): Array<Column<Move>> {
	const shown = scopes[selected].moves;
	// Every simulation lists the conversations in the same order, and a filter only drops some.
	const indexOf = (move: Move) => shown.indexOf(move, moves === shown ? top : 0);
	return [
		{title: 'CONVERSATION', cell: move => [nameOf(move.conversation)]},
		...dmScopes.map(scope => ({
			title: scope === selected ? `▸ ${scope}` : scope,
			share: scope === 'main' ? 0.7 : 1,
			cell: (move: Move, width: number) =>
				landingLine((scopes[scope].moves[indexOf(move)] ?? move).proposed, Math.min(39, width)),
		})),
		{title: 'EFFECT', width: 12, cell: move => [effects[move.effect]]},
	];
}

function conversationList(scene: Scene, scopes: Scopes): List<Move> {
	const rows = matching(
		scene,
		scopes[selectedScope(scene)].moves,
		move => `${nameOf(move.conversation)} ${move.proposed.key ?? ''} ${move.effect}`,
	);
	return {pane: 'conversations', rows, idOf: move => move.conversation.id};
}

function conversationsPane(scene: Scene, size: Size): Body {
	const result = scene.derived.scopes(scene);
	const scope = selectedScope(scene);
	const total = result.value?.main.moves.length ?? 0;
	const list = result.value && conversationList(scene, result.value);
	const draw = (scopes: Scopes): Content => {
		const move = list && selectedRow(scene.state, list);
		if (!move)
			return notice(
				total > 0 ? 'No conversation matches. Esc clears the filter.' : 'The stores hold no channel conversation yet.',
				size,
			);
		const columns = (top: number) =>
			size.width >= sideBySideFrom ? sideBySide(scopes, list.rows, scope, top) : moveColumns;
		return {
			...listPane(scene.state, list, columns, size),
			copy: fragmentClip(scene),
			open: () => showTrace(formFor(move.conversation.message)),
		};
	};
	return {
		title: list ? counted(scene, 'Conversations', list.rows.length, total) : 'Conversations',
		...whenReady(result, size, draw),
	};
}

function consequencesPane(scene: Scene, size: Size): Body {
	const scope = selectedScope(scene);
	const copy = fragmentClip(scene);
	const draw = (scopes: Scopes): Content => {
		const blocks = scopes[scope].consequences;
		return {...textPane(scene.state, 'consequences', [...blocks, ...fragmentBlocks(copy?.text)], size), copy};
	};
	return {title: `Under ${scope}`, ...whenReady(scene.derived.scopes(scene), size, draw)};
}

function layoutFor(scene: Scene, size: Size): Layout {
	const scopesHeight = dmScopes.length + 3;
	if (!isSimulating(scene)) return {beside: [['message', isWide(size) ? 44 : 32], ['trace']]};
	if (size.height < 30)
		return {
			stacked: [
				['scopes', scopesHeight],
				[focusOf(scene.state) === 'conversations' ? 'conversations' : 'consequences'],
			],
		};
	if (size.width < sideBySideFrom)
		return {stacked: [['scopes', scopesHeight], ['conversations', 0.33], ['consequences']]};
	return {stacked: [[{beside: [['scopes', 66], ['consequences']]}, 0.48], ['conversations']]};
}

export const routingView = (scene: Scene): View => ({
	layout: size => layoutFor(scene, size),
	panes: {
		message: size => messagePane(scene, size),
		trace: size => tracePane(scene, size),
		scopes: size => scopesPane(scene, size),
		conversations: size => conversationsPane(scene, size),
		consequences: size => consequencesPane(scene, size),
	},
});

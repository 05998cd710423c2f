import type {Finding, Lead} from '../../analysis/findings/finding.js';
import {findSession} from '../../analysis/lookup.js';
import {dim} from '../../terminal/line.js';
import type {Column} from '../../terminal/table.js';
import {findingBlocks, fragmentIn, severitySpan} from '../../wording/findings.js';
import type {MarkedCheckup} from '../derived.js';
import type {Size} from '../layout.js';
import type {Action} from '../reducer.js';
import type {Clip, Scene, View} from '../view.js';
import {counted, matching} from '../widgets/filter.js';
import {listPane, selectedRow, type List} from '../widgets/list.js';
import {whenReady} from '../widgets/pending.js';
import {notice, textPane, type Content} from '../widgets/text.js';
import {formFor, showTrace} from './trace.js';

const columns: Array<Column<Finding>> = [
	{title: 'SEVERITY', width: 8, cell: finding => [severitySpan(finding.severity)]},
	{title: 'ID', width: 25, from: 100, cell: finding => [dim(finding.id)]},
	{title: 'FINDING', cell: finding => [finding.title]},
	{title: 'BASIS', width: 9, from: 120, cell: finding => [dim(finding.basis)]},
];

function listOf(scene: Scene): List<Finding> {
	const all = scene.derived.checkup(scene).value?.findings ?? [];
	const rows = matching(scene, all, finding => `${finding.severity} ${finding.id} ${finding.title}`);
	return {pane: 'findings', rows, idOf: finding => `${finding.id} ${finding.cause}`};
}

export function commandClip(scene: Scene): Clip | undefined {
	const text = selectedRow(scene.state, listOf(scene))?.fix.command;
	return text ? {what: 'the command', text} : undefined;
}

function follow({snapshot}: Scene, lead: Lead | undefined): Action[] {
	const canReturn = true;
	switch (lead?.to) {
		case 'session':
			return [
				{type: 'fill', fields: {sessionsFilter: ''}},
				{type: 'select', pane: 'sessions', id: findSession(snapshot, lead.key)?.id ?? ''},
				{type: 'show', view: 'sessions', pane: 'sessions', canReturn},
			];
		case 'watchers':
			return [
				{type: 'fill', fields: {watchersFilter: ''}},
				{type: 'select', pane: 'watches', id: lead.key},
				{type: 'show', view: 'watchers', pane: 'watches', canReturn},
			];
		case 'trace':
			return [{type: 'propose', edits: []}, ...showTrace(formFor(lead.message))];
		case 'simulation':
			return [
				{type: 'propose', edits: lead.edits},
				{type: 'show', view: 'routing', pane: 'scopes', canReturn},
			];
		case 'cleanup':
			return [
				{type: 'fill', fields: {date: lead.daysAhead ? `+${lead.daysAhead}d` : ''}},
				{type: 'show', view: 'cleanup', pane: 'plan', canReturn},
			];
		case undefined:
			return [{type: 'show', view: 'findings', pane: 'finding'}];
	}
}

export function findingsView(scene: Scene): View {
	const {state, snapshot} = scene;
	const result = scene.derived.checkup(scene);
	const list = listOf(scene);
	const finding = selectedRow(state, list);
	const fragment = finding && fragmentIn(finding.fix);
	const about = {
		copy: fragment ? {what: 'the config fragment', text: fragment} : commandClip(scene),
		open: () => follow(scene, finding?.lead),
	};
	const table =
		(size: Size) =>
		({findings, skipped}: MarkedCheckup): Content => {
			const note = skipped[0] && `${skipped.length} checks could not run (${skipped[0].code})`;
			if (finding) return {...listPane(state, list, columns, size), ...about, ...(note && {note})};
			if (findings.length > 0) return notice('No finding matches. Esc clears the filter.', size);
			return notice(
				skipped[0]?.reason ??
					(snapshot.problems.length > 0 ? 'No findings in what could be read.' : 'No findings: every check passed.'),
				size,
			);
		};
	return {
		layout: size => ({
			stacked: [['findings', Math.max(5, Math.min(list.rows.length + 3, Math.round(size.height * 0.38)))], ['finding']],
		}),
		session: () => (finding?.keys[0] ? findSession(snapshot, finding.keys[0]) : undefined),
		panes: {
			findings: size => ({
				title: result.value ? counted(scene, 'Findings', list.rows.length, result.value.findings.length) : 'Findings',
				...whenReady(result, size, table(size)),
			}),
			finding: size => ({
				title: 'Evidence and fix',
				...(finding
					? {...textPane(state, 'finding', findingBlocks(finding), size), ...about}
					: notice('No finding is selected.', size)),
			}),
		},
	};
}

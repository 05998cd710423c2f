import {areLimitsKnown, type CleanupOptions} from '../../analysis/cleanup.js';
import {reasonOf} from '../../analysis/cleanup-reasons.js';
import {describeIssue, reviseConfig} from '../../config/config.js';
import {parseValue} from '../../config/edits.js';
import {limitsOf} from '../../model/cleanup/limits.js';
import type {PlannedRow} from '../../model/cleanup/plan.js';
import {blank} from '../../terminal/flow.js';
import {warn} from '../../terminal/line.js';
import {Failure, usageError} from '../../util/failure.js';
import {parseMoment} from '../../util/moment.js';
import {exactDuration} from '../../util/units.js';
import {planColumns, storeBlocks, totalsLine, unknowable} from '../../wording/cleanup.js';
import {fullTime} from '../../wording/time.js';
import type {Result} from '../background.js';
import type {ListedPlan} from '../derived.js';
import {isWide, type Layout, type Size} from '../layout.js';
import {focusOf, type State} from '../state.js';
import type {Body, Scene, View} from '../view.js';
import {counted, matching} from '../widgets/filter.js';
import {formList, formPane} from '../widgets/form.js';
import {listPane, selectedRow, type List} from '../widgets/list.js';
import {whenReady} from '../widgets/pending.js';
import {notice, textPane, type Content} from '../widgets/text.js';

const settings = ['pruneAfter', 'maxEntries', 'preserveRecent'] as const;

export const cleanupOptionsOf = ({fixDmScope, fixMissing, fields}: State): CleanupOptions => ({
	fixDmScope,
	fixMissing,
	activeKey: fields.activeKey?.trim() || undefined,
});

/** The fields that make the plan on screen differ from what enforcing would do. */
export const cleanupWhatIfs = ({fields}: State): string[] =>
	[...settings, 'date' as const].filter(name => fields[name]?.trim());

function planOf(scene: Scene): Result<ListedPlan> {
	const {state, snapshot, clock, derived} = scene;
	const {fields} = state;
	const typed = settings.map(name => fields[name]?.trim());
	const config = derived.remember('cleanup config', [snapshot.config, ...typed], () =>
		reviseConfig(
			snapshot.config,
			settings.flatMap((name, index) =>
				typed[index] ? {path: ['session', 'maintenance', name], value: parseValue(typed[index])} : [],
			),
		),
	);
	try {
		const [issue] = config.blockers;
		if (issue && snapshot.config.settings) throw usageError(`${describeIssue(config, issue)}.`);
		const now = fields.date?.trim() ? parseMoment(fields.date)(clock.now, clock.zone) : clock.now;
		const options = cleanupOptionsOf(state);
		return derived.plan(scene, [config, fields.date, ...Object.values(options)], config, now, options);
	} catch (error) {
		if (error instanceof Failure) return {failure: error, isPending: false};
		throw error;
	}
}

function whatIfPane({state, snapshot: {config}}: Scene, size: Size): Body {
	const limits = config.settings && areLimitsKnown(config) ? limitsOf(config.settings, config.rules) : undefined;
	const duration = (length: number | undefined) => (length === undefined ? 'off' : exactDuration(length));
	const form = formList('whatIf', [
		{field: 'pruneAfter', label: 'pruneAfter', hint: limits ? duration(limits.pruneAfter) : ''},
		{field: 'maxEntries', label: 'maxEntries', hint: String(limits?.maxEntries ?? '')},
		{field: 'preserveRecent', label: 'preserveRecent', hint: duration(limits?.preserveRecent)},
		{field: 'date', label: 'date', hint: 'now, or +7d'},
		{field: 'activeKey', label: '--active-key', hint: 'none'},
		{toggle: 'fixDmScope', label: '--fix-dm-scope'},
		{toggle: 'fixMissing', label: '--fix-missing'},
	]);
	return {title: 'What if', ...formPane(state, form, size)};
}

export function cleanupView(scene: Scene): View {
	const {state, clock} = scene;
	const result = planOf(scene);
	const plan = result.value;
	const rows = plan ? matching(scene, plan.rows, row => `${row.action} ${row.session.key} ${reasonOf(row, plan)}`) : [];
	const list: List<PlannedRow> = {pane: 'plan', rows, idOf: row => row.session.id};
	const session = selectedRow(state, list)?.session;

	const summary =
		(size: Size) =>
		(ready: ListedPlan): Content => {
			const whatIf =
				cleanupWhatIfs(state).length > 0 ? [[warn(`What if, on ${fullTime(ready.now, clock).slice(0, 16)}`)]] : [];
			const stores = ready.stores.flatMap(store => [...storeBlocks(store, ready), blank]);
			return textPane(state, 'summary', [totalsLine(ready), ...whatIf, ...stores.slice(0, -1), unknowable], size);
		};
	const table =
		(size: Size) =>
		(ready: ListedPlan): Content => {
			if (!session)
				return notice(
					ready.rows.length > 0 ? 'No row matches. Esc clears the filter.' : 'There are no rows to clean.',
					size,
				);
			const {agentId, key} = session;
			return {
				...listPane(state, list, planColumns(ready), size),
				copy: {what: 'the key', text: key},
				open: () => [{type: 'open-timeline', agentId, key}],
			};
		};
	return {
		session: () => session,
		layout(size) {
			const showsForm = isWide(size) || focusOf(state) === 'whatIf';
			const top: Layout = showsForm
				? {beside: [['summary', size.width - (isWide(size) ? 40 : 32)], ['whatIf']]}
				: 'summary';
			const height = Math.min(Math.round(size.height * 0.5), 4 + 6 * (plan?.stores.length ?? 1));
			return {stacked: [[top, Math.max(10, height)], ['plan']]};
		},
		panes: {
			summary: size => ({title: 'If cleanup were enforced', ...whenReady(result, size, summary(size))}),
			whatIf: size => whatIfPane(scene, size),
			plan: size => ({
				title: plan ? counted(scene, 'Rows', rows.length, plan.rows.length) : 'Rows',
				...whenReady(result, size, table(size)),
			}),
		},
	};
}

import {mostTargets} from '../../../actions/context.js';
import {refOf, type SessionRef} from '../../../model/session.js';
import {usageError} from '../../../util/failure.js';
import type {Controls} from '../../keys/binding.js';
import {move} from '../../keys/handlers.js';
import {filterOf} from '../../state.js';
import {selectedSession, sessionsState} from './state.js';

/** Marks the sessions, or unmarks them if all are marked already. */
function toggle({ui, dispatch}: Controls, sessions: readonly SessionRef[]): void {
	const {marks} = sessionsState.of(ui.state);
	const ids = new Set(sessions.map(({id}) => id));
	const others = marks.filter(({id}) => !ids.has(id));
	const next = marks.length - others.length === sessions.length ? others : [...others, ...sessions];
	if (next.length > mostTargets) throw usageError(`At most ${mostTargets} sessions can be marked. Narrow the filter.`);
	dispatch(sessionsState.set({marks: next}));
}

export async function toggleMark(controls: Controls): Promise<void> {
	const session = await controls.answered(selectedSession);
	if (!session) return;
	toggle(controls, [refOf(session)]);
	await move(controls, 1, 'sessions');
}

export async function markShown(controls: Controls): Promise<void> {
	const {state} = controls.ui;
	const narrowing = {filter: filterOf(state, 'sessions'), sort: sessionsState.of(state).sort};
	toggle(controls, await controls.ask('sessionsShown', {...narrowing, most: mostTargets + 1}));
}

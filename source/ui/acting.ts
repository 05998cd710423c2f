import type {ActionContext, Request} from '../actions/context.js';
import {perform, previewAfresh} from '../actions/perform.js';
import {requireAllowed, type Preview} from '../actions/preview.js';
import {Failure} from '../util/failure.js';
import {questionOf} from '../wording/action.js';
import type {Action} from './reducer.js';
import type {Dialog, State} from './state.js';

export type Surface = {readonly state: () => State; readonly dispatch: (...actions: Action[]) => void};

/** Opens the dialog at once, so that its target is fixed and further keys are text and not commands. */
export async function openPreview(
	getContext: () => Promise<ActionContext>,
	{state, dispatch}: Surface,
	request: Request,
	whatIfs: readonly string[],
): Promise<void> {
	const preparing: Dialog = {kind: 'preparing', request};
	dispatch({type: 'dialog', dialog: preparing});
	let dialog: Dialog;
	try {
		const context = await getContext();
		requireAllowed({...context, whatIfs: [...context.whatIfs, ...whatIfs]});
		dialog = {kind: 'confirm', preview: await previewAfresh(context, request)};
	} catch (error) {
		if (!(error instanceof Failure)) throw error;
		dialog = {kind: 'refused', message: error.message};
	}
	if (state().dialog === preparing) dispatch({type: 'dialog', dialog});
}

/** Runs in the background. The screen stays live, and the result comes up when it is known. */
export async function runConfirmed(
	getContext: () => Promise<ActionContext>,
	{dispatch}: Surface,
	preview: Preview,
): Promise<void> {
	const report = (step: string) => dispatch({type: 'progress', text: `${questionOf(preview)}: ${step}`});
	dispatch({type: 'dialog', dialog: undefined});
	report('Starting');
	const outcome = await perform(await getContext(), preview, report);
	dispatch({type: 'progress', text: undefined}, {type: 'dialog', dialog: {kind: 'outcome', outcome}});
}

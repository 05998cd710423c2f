import type {Request} from '../actions/context.js';
import type {Outcome} from '../actions/perform.js';
import type {Preview} from '../actions/preview.js';
import {printNote} from '../terminal/output.js';
import {Interruption, onEndingSignals} from '../util/interruption.js';
import type {Json} from '../util/values.js';
import {outcomeBlocks, previewBlocks, questionOf} from '../wording/action.js';
import type {Invocation, Output} from './command.js';
import {getConsent, hasTerminal} from './consent.js';

/** Previews, asks, acts and reports. `fields` gives the JSON that is particular to the action. */
export async function act(
	invocation: Invocation,
	request: Request,
	fields: (preview: Preview, outcome: Outcome) => Json,
): Promise<Output> {
	const {
		flags,
		perform,
		overview: {clock},
	} = invocation;
	const preview = await invocation.preview(request);
	await getConsent(flags, previewBlocks(preview), questionOf(preview));

	const interruption = new Interruption();
	// It is never released, so that a late signal cannot end the program before the outcome is printed.
	onEndingSignals(() => {
		if (!interruption.asked.aborted) printNote('stopping after the current call. Interrupt again to cut that off.');
		interruption.request();
	});
	const outcome = await perform(preview, progress => hasTerminal() && printNote(`${progress}…`), interruption);
	const {failure, changedTo} = outcome;
	return {
		failure,
		json: () => ({
			ok: !failure,
			action: request.kind,
			commands: preview.calls.flatMap(call => (call.words ? [call.words] : [])),
			...fields(changedTo ?? preview, outcome),
			results: outcome.rows,
			ties: outcome.ties,
			effects: (changedTo ?? preview).consequences,
		}),
		// The failure itself goes to stderr.
		text: () => [{prose: changedTo ? previewBlocks(changedTo) : outcomeBlocks(outcome, clock).slice(failure ? 1 : 0)}],
	};
}

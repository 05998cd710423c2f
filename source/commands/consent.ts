import {refusal} from '../actions/context.js';
import type {Flags} from '../cli/flags.js';
import type {Block} from '../terminal/flow.js';
import {printSections} from '../terminal/output.js';

export const hasTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

async function confirm(question: string): Promise<boolean> {
	const {createInterface} = await import('node:readline/promises');
	const terminal = createInterface({input: process.stdin, output: process.stderr});
	// Ctrl+C and Ctrl+D both mean no.
	const reply = await terminal.question(`${question}? [y/N] `).catch(() => '');
	terminal.close();
	return /^y(es)?$/i.test(reply.trim());
}

/** Shows what will be done, and goes on only with a yes. */
export async function getConsent({yes, json}: Flags, preview: readonly Block[], question: string): Promise<void> {
	if (!yes && !hasTerminal())
		throw refusal('needs-confirmation', 'there is no terminal to ask on. Pass --yes to act without asking.');
	if (!yes || !json) printSections([{prose: preview}], yes ? process.stdout : process.stderr);
	if (!yes && !(await confirm(question))) throw refusal('cancelled', 'you did not confirm. Nothing was changed.');
}

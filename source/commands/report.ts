import {publicReport} from '../analysis/report/report.js';
import {version} from '../cli/flags.js';
import {paragraphs} from '../terminal/flow.js';
import {finish} from '../util/task.js';
import type {Command} from './command.js';

export const runReport: Command = ({snapshot, clock}) => {
	const markdown = finish(publicReport(snapshot, clock.now, version));
	return {json: () => ({markdown}), text: () => [{lines: paragraphs(markdown)}]};
};

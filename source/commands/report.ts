import {publicReport} from '../analysis/report/report.js';
import {finish} from '../model/task.js';
import {paragraphs} from '../text/flow.js';
import type {Command} from './command.js';
import {version} from './flags.js';

export const runReport: Command = ({snapshot, clock}) => {
	const markdown = finish(publicReport(snapshot, clock.now, version));
	return {json: () => ({markdown}), text: () => [{lines: paragraphs(markdown)}]};
};

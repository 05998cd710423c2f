import {severities} from '../analysis/findings/finding.js';
import type {ProfileSummary} from '../analysis/profile-summary.js';
import {bad, dim, good, strong, warn, type Line} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {shortKey} from '../terminal/width.js';
import {severityStyles} from './findings.js';

const gateways = {
	up: good('up'),
	down: warn('down'),
	copy: warn('copy'),
	unseen: warn('elsewhere'),
	unknown: warn('unknown'),
};

export const shortPath = (folder: string, home: string): string =>
	folder.startsWith(`${home}/`) ? `~${folder.slice(home.length)}` : folder;

function findingsLine({findings, error}: ProfileSummary): Line {
	if (error) return [bad(error.split('\n')[0] ?? '')];
	if (!findings) return [dim('checking…')];
	const tally = severities
		.filter(severity => findings[severity] > 0)
		.flatMap(severity => [', ', severityStyles[severity](`${findings[severity]} ${severity}`)]);
	return tally.length > 0 ? tally.slice(1) : [dim('none')];
}

export const profileColumns = (home: string): Array<Column<ProfileSummary & {readonly isCurrent?: boolean}>> => [
	{
		title: 'PROFILE',
		share: 3,
		cell: ({name = 'by path', isCurrent}) => [strong(name), dim(isCurrent ? ' (open)' : '')],
	},
	{
		title: 'DIRECTORY',
		share: 3,
		from: 90,
		cell: ({stateDir}, width) => [dim(shortKey(shortPath(stateDir, home), width))],
	},
	{title: 'RELEASE', width: 9, cell: ({release = ''}) => [release]},
	{title: 'GATEWAY', width: 9, cell: ({gateway}) => (gateway ? [gateways[gateway]] : [])},
	{title: 'SESSIONS', width: 8, from: 100, align: 'right', cell: ({sessions}) => [String(sessions ?? '')]},
	{title: 'FINDINGS', share: 5, cell: findingsLine},
];

import type {Finding, Fix, Severity} from '../analysis/findings/finding.js';
import {fragmentOf} from '../config/edits.js';
import {blank, bullet, paragraphs, type Block} from '../terminal/flow.js';
import {accent, bad, dim, strong, warn, type Span} from '../terminal/line.js';
import {markLegend} from './connection.js';

export const severityStyles: Record<Severity, (text: string) => Span> = {critical: bad, warning: warn, info: dim};

export const needsAttention = ({severity}: Pick<Finding, 'severity'>): boolean => severity !== 'info';

export const severitySpan = (severity: Severity): Span => severityStyles[severity](severity);

export const fragmentIn = ({edits}: Fix): string | undefined => (edits?.length ? fragmentOf(edits) : undefined);

export function findingBlocks({severity, id, title, basis, evidence, fix}: Finding): Block[] {
	const fragment = fragmentIn(fix);
	return [
		[severitySpan(severity), ' ', strong(title), dim(`  ${id}, ${basis === 'gateway' ? markLegend : basis}`)],
		...evidence.map(line => bullet(line)),
		blank,
		[strong('Fix: '), fix.summary],
		...(fragment ? paragraphs(fragment, accent) : []),
		...(fix.command ? [[dim('$ '), accent(fix.command)]] : []),
	];
}

import {correctionOf} from '../../config/correct.js';
import {cite, describeIssue, reviseConfig} from '../../config/load.js';
import {asRecord, count} from '../../model/values.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

export function configInvalid({snapshot: {config}}: Facts): Diagnosis[] {
	const {issues, settings} = config;
	const refused = ifAny(issues, () => {
		const {edits, remaining} = correctionOf(config);
		const corrected = reviseConfig(config, edits);
		const toDo = listed(remaining, issue => describeIssue(corrected, issue)).join('; ');
		return {
			cause: settings ? 'retired' : 'refused',
			severity: settings ? 'warning' : 'critical',
			title: settings
				? `The config has ${count(issues.length, 'retired spelling')} that the next start will rewrite`
				: 'The gateway would refuse this config',
			basis: 'predicted',
			keys: [],
			evidence: [
				...listed(issues, issue => describeIssue(config, issue)),
				settings
					? 'Start-up rewrites the file, and keeps the old one as openclaw.json.bak.'
					: 'A running gateway keeps its last good config. A starting one exits with code 78, unless it can migrate every retired key.',
			],
			fix: {
				edits: edits.length > 0 ? edits : undefined,
				summary: [edits.length > 0 && 'Use the corrected form.', toDo && `Still to do by hand: ${toDo}.`]
					.filter(Boolean)
					.join(' '),
			},
		};
	});

	const {mainKey = 'main'} = asRecord(config.loaded.session);
	const path = ['session', 'mainKey'];
	const ignored: Diagnosis = {
		cause: 'main-key',
		severity: 'info',
		title: 'session.mainKey is ignored',
		basis: 'predicted',
		keys: [],
		evidence: [`${cite(config, path)} is accepted, but the main session is always called "main"`],
		fix: {edits: [{path}], summary: 'Remove it.'},
	};
	return mainKey === 'main' ? refused : [...refused, ignored];
}

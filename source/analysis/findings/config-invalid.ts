import {correctionOf} from '../../config/correct.js';
import {cite, describeIssue, reviseConfig, type Config} from '../../config/load.js';
import {isUnmarked, looseRoster} from '../../config/roster-migration.js';
import {asRecord, count} from '../../model/values.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

/** Start-up pins the workspace too. A fragment cannot, since it would have to copy the whole list with its tokens. */
function workspaceNote({written, rules}: Config): string | false {
	const [first] = looseRoster(written);
	const losesIt = rules.roster === 'entries' && Array.isArray(asRecord(written.agents).list) && isUnmarked(written);
	return (
		losesIt &&
		!first?.workspace &&
		`With that form, also give the agent ${first?.id ?? ''} a "workspace" that names the folder it uses today, or it may get a new one.`
	);
}

export function configInvalid({snapshot: {config}}: Facts): Diagnosis[] {
	if (config.source.isUnreadable) return [];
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
				summary: [
					settings && 'Restart the gateway, and let it rewrite the file.',
					edits.length > 0 && (settings ? 'Or use all of the corrected form.' : 'Use the corrected form.'),
					workspaceNote(config),
					toDo && `Still to do by hand: ${toDo}.`,
				]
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

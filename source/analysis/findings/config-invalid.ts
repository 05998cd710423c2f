import {commandFor} from '../../config/command-for.js';
import {cite, describeIssue, isFromNewer, lastTouchedVersion, reviseConfig, type Config} from '../../config/config.js';
import {correctionOf} from '../../config/correct.js';
import {fileConfigOf} from '../../config/last-good.js';
import {isUnmarked, looseRoster} from '../../config/roster-migration.js';
import {doctorStep, startupInWords, validateStep} from '../../config/startup.js';
import {isGatewayRunning} from '../../model/connection.js';
import type {Snapshot} from '../../store/snapshot.js';
import {asRecord, count, unique} from '../../util/values.js';
import {ifAny, listed, type Diagnosis, type Facts, type Fix} from './finding.js';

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

function fixFor(snapshot: Snapshot, config: Config): Fix {
	const {edits, remaining} = correctionOf(config);
	const corrected = reviseConfig(config, edits);
	const isNewer = isFromNewer(config.loaded, config.rules);
	const byHand = isNewer ? [] : remaining.filter(issue => !issue.variable && !issue.retired);
	const toDo = listed(byHand, issue => describeIssue(corrected, issue)).join('; ');
	const needsDoctor = !isNewer && config.issues.some(({retired}) => retired);
	const isAllRetired = config.issues.every(({retired, variable}) => retired ?? variable);
	const commands = [...(needsDoctor ? [['doctor', '--fix']] : []), ['config', 'validate']].map(words =>
		commandFor(snapshot, 'openclaw', ...words),
	);
	return {
		edits: edits.length > 0 ? edits : undefined,
		summary: [
			isNewer &&
				`OpenClaw ${lastTouchedVersion(config.loaded) ?? ''} wrote this file. Run that release, or restore the config from before it. Delete nothing.`,
			edits.length > 0 && !isAllRetired && 'Use the corrected form.',
			toDo && `Still to do by hand: ${toDo}.`,
			needsDoctor && doctorStep,
			edits.length > 0 &&
				isAllRetired &&
				(remaining.length > 0 ? 'The corrected form is part of what it will do.' : 'Or use all of the corrected form.'),
			workspaceNote(config),
			validateStep,
		]
			.filter(Boolean)
			.join(' '),
		command: commands.includes(undefined) ? undefined : commands.join(' && '),
	};
}

function headingOf({issues, startup}: Config): Pick<Diagnosis, 'cause' | 'severity' | 'title'> {
	if (startup === 'refuses')
		return {cause: 'refused', severity: 'critical', title: 'The gateway would refuse this config'};
	const retired = issues.flatMap(issue => issue.retired ?? []);
	const isCertain =
		startup === 'migrates' || (issues.some(issue => issue.variable) && retired.every(item => item.isCertain));
	return {
		cause: isCertain ? 'retired' : 'may-migrate',
		severity: 'warning',
		title: `The config has ${count(retired.length, 'retired spelling')} that the next start ${isCertain ? 'will' : 'may or may not'} rewrite`,
	};
}

function faults(snapshot: Snapshot, config: Config): Diagnosis[] {
	const issues = config.issues.filter(issue => !issue.variable);
	const worstFirst = issues.toSorted((a, b) => Number(a.retired?.isCertain ?? -1) - Number(b.retired?.isCertain ?? -1));
	return ifAny(issues, () => ({
		...headingOf(config),
		basis: 'predicted',
		keys: [],
		evidence: [
			...listed(worstFirst, issue => describeIssue(config, issue)),
			`A running gateway keeps its last good config. ${startupInWords(config)}`,
		],
		fix: fixFor(snapshot, config),
	}));
}

function unsetVariables({gateway}: Snapshot, config: Config): Diagnosis[] {
	const issues = [...config.issues, ...config.blockers].filter(issue => issue.variable);
	return ifAny(issues, () => ({
		cause: 'unset-variable',
		// A gateway that runs has most likely found it.
		severity: isGatewayRunning(gateway.state) ? 'info' : 'warning',
		title: 'A setting uses a variable that is not set',
		basis: 'predicted',
		keys: [],
		evidence: [
			...listed(unique(issues.map(issue => describeIssue(config, issue))), String),
			'The gateway needs it in its own environment, which cannot be seen from here.',
		],
		fix: {summary: 'Set it in the state directory’s .env, or in the environment that runs clawloupe.'},
	}));
}

export function configInvalid({snapshot}: Facts): Diagnosis[] {
	const config = fileConfigOf(snapshot);
	if (config.source.isUnreadable) return [];
	const found = [...faults(snapshot, config), ...unsetVariables(snapshot, config)];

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
	return mainKey === 'main' ? found : [...found, ignored];
}

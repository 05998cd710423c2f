import path from 'node:path';
import {commandLine} from '../util/quoting.js';
import {asRecord} from '../util/values.js';
import type {Config} from './config.js';
import type {Location} from './files/locate.js';

type Install = {readonly location: Location; readonly savedConfig: Config; readonly gateway: {readonly state: string}};

/** A command that acts on the directory on screen, wherever it is pasted. */
export function commandFor(
	{location, savedConfig, gateway}: Install,
	program: 'clawloupe' | 'openclaw',
	...words: string[]
): string | undefined {
	if (!location.given) return commandLine([program, ...words]);
	const {stateDir, configPath} = location;
	const hasOwnConfig = configPath !== path.join(stateDir, 'openclaw.json');
	if (program === 'clawloupe')
		return commandLine([program, '--state-dir', stateDir, ...(hasOwnConfig ? ['--config', configPath] : []), ...words]);
	// In a copy, `session.store` can still name the original, and openclaw would follow it.
	if (asRecord(savedConfig.loaded.session).store && gateway.state !== 'up' && !location.isDefault) return undefined;
	return commandLine([
		'env',
		`OPENCLAW_STATE_DIR=${stateDir}`,
		`OPENCLAW_CONFIG_PATH=${configPath}`,
		program,
		...words,
	]);
}

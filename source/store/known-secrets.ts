import type {Config} from '../config/config.js';
import {secretsIn} from '../config/secrets.js';
import {secretHider, type HideSecrets} from '../model/secrets.js';
import {Input} from '../util/inputs.js';

/** The secrets of every config that was read here. One that has since been replaced may still be in an old error. */
export class KnownSecrets {
	readonly revision = new Input<{secrets: number}>();
	readonly #secrets = new Set<string>();
	#hider?: HideSecrets;

	/** Every reader of a stored error passes it through this, so that nothing after it holds a secret. */
	readonly hide: HideSecrets = text => {
		this.revision.track();
		return (this.#hider ??= secretHider([...this.#secrets]))(text);
	};

	/** Says whether the config has a secret that was not known. */
	learn(config: Config): boolean {
		const {size} = this.#secrets;
		for (const secret of secretsIn(config)) this.#secrets.add(secret);
		if (this.#secrets.size > size) this.#hider = undefined;
		this.revision.set('secrets', this.#secrets.size);
		return this.#secrets.size > size;
	}
}

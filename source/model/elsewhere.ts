const installAndRun = (tarball: string) => `'npm install -g --prefix ~/.local ${tarball} && ~/.local/bin/clawloupe'`;

/** One line that installs the tarball on another host, and opens it there. */
export const sshRecipe = `scp clawloupe-*.tgz HOST:clawloupe.tgz && ssh -t HOST ${installAndRun('./clawloupe.tgz')}`;

export const dockerRecipe = `docker cp clawloupe-*.tgz CONTAINER:/tmp/clawloupe.tgz && docker exec -it CONTAINER sh -c ${installAndRun('/tmp/clawloupe.tgz')}`;

/** Ends a sentence, since each recipe has a line of its own. */
export const runItThere = (...recipes: readonly string[]): string =>
	`Run clawloupe there. With the tarball that "npm pack" makes:\n${recipes.join('\n')}`;

export const unknownGateway = `its gateway recorded no stop, and may be running in a container or on another host. If it has crashed, start it again. ${runItThere(dockerRecipe, sshRecipe)}`;

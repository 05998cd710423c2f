export {abort} from './abort.js';
export {archive} from './archive.js';
export {compact} from './compact.js';
export {deletion as delete} from './delete.js';
export {pin} from './pin.js';
export {reset} from './reset.js';
export {unarchive} from './unarchive.js';
export {unpin} from './unpin.js';

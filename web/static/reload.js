// Loads a page that is waiting for something again, until it no longer asks for this script.
setTimeout(() => location.reload(), 1500);

import "fellscape/element";

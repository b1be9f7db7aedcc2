// SPDX-License-Identifier: MIT

package loraicn;

@license(MIT);
